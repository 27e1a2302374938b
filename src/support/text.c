#include "support/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Makes room for `more` bytes and a terminator. */
static bool reserve(pj_text *text, size_t more) {
    if (text->failed) {
        return false;
    }
    size_t needed = text->length + more + 1;
    if (text->data != NULL && needed <= text->capacity) {
        return true;
    }
    size_t capacity = needed < 64 ? 128 : needed * 2;
    char *data = realloc(text->data, capacity);
    if (data == NULL) {
        text->failed = true;
        return false;
    }
    text->data = data;
    text->capacity = capacity;
    return true;
}

void pj_text_append(pj_text *text, const char *bytes, size_t length) {
    if (reserve(text, length)) {
        memcpy(text->data + text->length, bytes, length);
        text->length += length;
        text->data[text->length] = '\0';
    }
}

void pj_text_add(pj_text *text, const char *string) {
    pj_text_append(text, string, strlen(string));
}

void pj_text_vformat(pj_text *text, const char *format, va_list arguments) {
    va_list measured;
    va_copy(measured, arguments);
    int length = vsnprintf(NULL, 0, format, measured);
    va_end(measured);
    if (length < 0) {
        text->failed = true;
    } else if (reserve(text, (size_t)length)) {
        vsnprintf(text->data + text->length, (size_t)length + 1, format, arguments);
        text->length += (size_t)length;
    }
}

void pj_text_format(pj_text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    pj_text_vformat(text, format, arguments);
    va_end(arguments);
}

void pj_text_append_replacing(pj_text *text, const char *bytes, size_t length, char from, char to) {
    size_t start = text->length;
    pj_text_append(text, bytes, length);
    for (size_t i = start; i < text->length; i++) {
        if (text->data[i] == from) {
            text->data[i] = to;
        }
    }
}

const char *pj_text_string(const pj_text *text) {
    if (text->failed) {
        return NULL;
    }
    return text->length == 0 ? "" : text->data;
}

void pj_text_clear(pj_text *text) {
    text->length = 0;
}

void pj_text_free(pj_text *text) {
    free(text->data);
    *text = (pj_text){0};
}
