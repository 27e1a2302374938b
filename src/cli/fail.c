#include "cli/fail.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

__attribute__((format(printf, 1, 0))) static void say(const char *format, va_list arguments) {
    fputs("prejni: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
}

void pj_warn(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    say(format, arguments);
    va_end(arguments);
}

void pj_fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    say(format, arguments);
    va_end(arguments);
    /* exit would run libjvm's destructors under its running threads. */
    _exit(PJ_EXIT_TROUBLE);
}

static void *allocated(void *memory) {
    if (memory == NULL) {
        pj_fail("out of memory");
    }
    return memory;
}

void pj_need_memory(bool had_enough) {
    if (!had_enough) {
        allocated(NULL);
    }
}

const char *pj_string(const pj_text *text) {
    return allocated((void *)pj_text_string(text));
}

char *pj_copy(const char *string) {
    return allocated(strdup(string));
}

void *pj_new_array(size_t count, size_t element_size) {
    return allocated(calloc(count + 1, element_size));
}

void *pj_grow(void *array, size_t count, size_t element_size) {
    /* The capacity is the next power of two. */
    bool is_full = (count & (count - 1)) == 0;
    return is_full ? allocated(reallocarray(array, count == 0 ? 1 : count * 2, element_size))
                   : array;
}

void pj_strings_add(pj_strings *strings, const char *string) {
    strings->items = pj_grow(strings->items, strings->count, sizeof *strings->items);
    strings->items[strings->count++] = string;
}
