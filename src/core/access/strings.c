/* Both directions go through UTF-16, which every JVM reads alike and the agent serves. */
#include <prejni/strings.h>

#include "core/access/throw.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* How many UTF-16 units are kept on the stack. */
    STACK_UNITS = 512,
    REPLACEMENT_CHARACTER = 0xfffd,
    HIGH_SURROGATE = 0xd800,
    LOW_SURROGATE = 0xdc00,
    SURROGATE_BITS = 0x3ff,
    FIRST_SUPPLEMENTARY = 0x10000
};

/* `half` is HIGH_SURROGATE or LOW_SURROGATE. */
static bool is_half_of_pair(uint32_t unit, uint32_t half) {
    return (unit & ~(uint32_t)SURROGATE_BITS) == half;
}

static uint32_t replace_surrogate(uint32_t point) {
    return is_half_of_pair(point, HIGH_SURROGATE) || is_half_of_pair(point, LOW_SURROGATE)
               ? REPLACEMENT_CHARACTER
               : point;
}

/* Copies the leading ASCII, in blocks that compilers turn into vector code. Returns how much. */
#define DEFINE_ASCII_COPY(name, to_type, from_type)                                                \
    static size_t name(to_type to[restrict], const from_type from[restrict], size_t count) {       \
        size_t done = 0;                                                                           \
        for (; count - done >= 16; done += 16) {                                                   \
            uint64_t words[2 * sizeof *from];                                                      \
            uint64_t seen = 0;                                                                     \
            memcpy(words, from + done, sizeof words);                                              \
            for (size_t i = 0; i < 2 * sizeof *from; i++) {                                        \
                seen |= words[i];                                                                  \
            }                                                                                      \
            if ((seen & ~(UINT64_MAX / (from_type)(-1) * 0x7f)) != 0) {                            \
                break;                                                                             \
            }                                                                                      \
            for (size_t i = 0; i < 16; i++) {                                                      \
                to[done + i] = (to_type)from[done + i];                                            \
            }                                                                                      \
        }                                                                                          \
        for (; done < count && from[done] < 0x80; done++) {                                        \
            to[done] = (to_type)from[done];                                                        \
        }                                                                                          \
        return done;                                                                               \
    }
DEFINE_ASCII_COPY(narrow_ascii, unsigned char, jchar)
DEFINE_ASCII_COPY(widen_ascii, jchar, unsigned char)

/* Writes at most three bytes for each unit, and returns how many. */
static size_t utf16_to_utf8(unsigned char *to, const jchar *units, size_t count) {
    size_t size = narrow_ascii(to, units, count);
    for (size_t i = size; i < count; i++) {
        uint32_t point = units[i];
        if (point < 0x80) {
            to[size++] = (unsigned char)point;
            continue;
        }
        if (point < 0x800) {
            to[size++] = (unsigned char)(0xc0 | point >> 6);
        } else if (is_half_of_pair(point, HIGH_SURROGATE) && i + 1 < count &&
                   is_half_of_pair(units[i + 1], LOW_SURROGATE)) {
            point = FIRST_SUPPLEMENTARY +
                    ((point & SURROGATE_BITS) << 10 | (units[++i] & SURROGATE_BITS));
            to[size++] = (unsigned char)(0xf0 | point >> 18);
            to[size++] = (unsigned char)(0x80 | (point >> 12 & 0x3f));
            to[size++] = (unsigned char)(0x80 | (point >> 6 & 0x3f));
        } else {
            point = replace_surrogate(point);
            to[size++] = (unsigned char)(0xe0 | point >> 12);
            to[size++] = (unsigned char)(0x80 | (point >> 6 & 0x3f));
        }
        to[size++] = (unsigned char)(0x80 | (point & 0x3f));
    }
    return size;
}

/*
 * Reads the character at `*at`, whose first byte is not ASCII. As Java does, it takes the longest
 * start of a character for one U+FFFD, and likewise the three bytes of a surrogate.
 */
static uint32_t read_utf8_character(const unsigned char **at, const unsigned char *end) {
    uint32_t first = *(*at)++;
    if (first < 0xc2 || first > 0xf4) {
        return REPLACEMENT_CHARACTER;
    }
    unsigned left = first < 0xe0 ? 1 : first < 0xf0 ? 2 : 3;
    uint32_t point = first & 0x3fU >> left;
    /* The second byte's range rules out overlong forms and numbers past U+10FFFF. */
    unsigned least = first == 0xe0 ? 0xa0 : first == 0xf0 ? 0x90 : 0x80;
    unsigned most = first == 0xf4 ? 0x8f : 0xbf;
    for (; left > 0; left--, least = 0x80, most = 0xbf) {
        if (*at == end || **at < least || **at > most) {
            return REPLACEMENT_CHARACTER;
        }
        point = point << 6 | (*(*at)++ & 0x3fU);
    }
    return replace_surrogate(point);
}

/* Writes at most one unit for each byte, and returns how many. */
static size_t utf8_to_utf16(jchar *to, const unsigned char *bytes, size_t size) {
    size_t count = widen_ascii(to, bytes, size);
    for (const unsigned char *at = bytes + count, *end = bytes + size; at < end;) {
        uint32_t point = *at < 0x80 ? *at++ : read_utf8_character(&at, end);
        if (point >= FIRST_SUPPLEMENTARY) {
            to[count++] = (jchar)(HIGH_SURROGATE | (point - FIRST_SUPPLEMENTARY) >> 10);
            point = LOW_SURROGATE | (point & SURROGATE_BITS);
        }
        to[count++] = (jchar)point;
    }
    return count;
}

/* The block with room for `needed` bytes; or NULL, and it is freed. */
static unsigned char *grow_utf8(unsigned char *block, size_t *capacity, uint64_t needed) {
    if (needed <= *capacity) {
        return block;
    }
    uint64_t wanted = needed + *capacity / 2;
    unsigned char *grown = wanted > PTRDIFF_MAX ? NULL : realloc(block, (size_t)wanted);
    if (grown == NULL) {
        free(block);
    }
    *capacity = (size_t)wanted;
    return grown;
}

char *prejni_to_utf8(JNIEnv *env, jstring string, size_t *length) {
    size_t unwanted;
    length = length == NULL ? &unwanted : length;
    *length = 0;
    if (string == NULL) {
        pj_throw(env, PJ_NULL_POINTER, "the string is null");
        return NULL;
    }
    jsize total = (*env)->GetStringLength(env, string);
    unsigned char *utf8 = NULL;
    size_t size = 0;
    size_t capacity = 0;
    jsize done = 0;
    do {
        jchar units[STACK_UNITS];
        jsize count = total - done < STACK_UNITS ? total - done : STACK_UNITS;
        /* A byte for each unit that is left, two more for each of these, and the NUL. */
        utf8 = grow_utf8(utf8, &capacity, size + (uint64_t)(total - done) + 2 * (size_t)count + 1);
        if (utf8 == NULL) {
            pj_throw_no_memory(env);
            return NULL;
        }
        (*env)->GetStringRegion(env, string, done, count, units);
        if (done + count < total && is_half_of_pair(units[count - 1], HIGH_SURROGATE)) {
            count--;
        }
        size += utf16_to_utf8(utf8 + size, units, (size_t)count);
        done += count;
    } while (done < total);
    utf8[size] = '\0';
    *length = size;
    return (char *)utf8;
}

void prejni_free_utf8(void *utf8) {
    free(utf8);
}

jstring prejni_new_string(JNIEnv *env, const char *utf8, size_t length) {
    if (utf8 == NULL) {
        return NULL;
    }
    size_t size = length == PREJNI_NUL_TERMINATED ? strlen(utf8) : length;
    if (size > INT32_MAX) {
        pj_throw(env, "java/lang/OutOfMemoryError", "%zu bytes are too many for a string", size);
        return NULL;
    }
    jchar on_stack[STACK_UNITS];
    jchar *units = size <= STACK_UNITS ? on_stack : malloc(size * sizeof *units);
    if (units == NULL) {
        pj_throw_no_memory(env);
        return NULL;
    }
    size_t count = utf8_to_utf16(units, (const unsigned char *)utf8, size);
    jstring string = (*env)->NewString(env, units, (jsize)count);
    if (units != on_stack) {
        free(units);
    }
    return string;
}
