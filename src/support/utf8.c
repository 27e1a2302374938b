#include "support/utf8.h"

#include <string.h>

static void add_surrogate(pj_text *text, unsigned unit) {
    pj_text_format(text, "\xed%c%c", 0x80 | (unit >> 6 & 0x3f), 0x80 | (unit & 0x3f));
}

static bool is_surrogate(const unsigned char *at, size_t left) {
    return left >= 3 && at[0] == 0xed && (at[1] & 0xe0) == 0xa0 && (at[2] & 0xc0) == 0x80;
}

static bool is_surrogate_pair(const unsigned char *at, size_t left) {
    return is_surrogate(at, left) && at[1] < 0xb0 && is_surrogate(at + 3, left - 3) &&
           at[4] >= 0xb0;
}

/* Appends the six bytes of a pair as the four of its character. */
static void add_joined_pair(pj_text *text, const unsigned char *at) {
    unsigned point = 0x10000 + ((at[1] & 0x0fU) << 16 | (at[2] & 0x3fU) << 10 |
                                (at[4] & 0x0fU) << 6 | (at[5] & 0x3fU));
    pj_text_format(text, "%c%c%c%c", 0xf0 | point >> 18, 0x80 | (point >> 12 & 0x3f),
                   0x80 | (point >> 6 & 0x3f), 0x80 | (point & 0x3f));
}

/* The length of the character at `at`, or 0 if there is none. */
static size_t character_length(const unsigned char *at, size_t left) {
    static const unsigned least[] = {[2] = 0x80, 0x800, 0x10000};
    if (at[0] < 0x80) {
        return 1;
    }
    if (is_surrogate_pair(at, left)) {
        return 6;
    }
    size_t length = at[0] >= 0xf0 ? 4 : at[0] >= 0xe0 ? 3 : 2;
    if (at[0] < 0xc0 || at[0] >= 0xf8 || length > left) {
        return 0;
    }
    unsigned point = at[0] & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((at[i] & 0xc0) != 0x80) {
            return 0;
        }
        point = point << 6 | (at[i] & 0x3fU);
    }
    return point >= least[length] && point <= 0x10ffff && !is_surrogate(at, left) ? length : 0;
}

bool pj_is_utf8(const char *bytes, size_t length) {
    for (size_t i = 0, step; i < length; i += step) {
        step = character_length((const unsigned char *)bytes + i, length - i);
        if (step == 0) {
            return false;
        }
    }
    return true;
}

void pj_text_add_modified_utf8(pj_text *text, const char *utf8, size_t length) {
    for (size_t i = 0; i < length; i++) {
        const unsigned char *at = (const unsigned char *)utf8 + i;
        if (at[0] == 0) {
            pj_text_add(text, "\xc0\x80");
        } else if (at[0] >= 0xf0 && length - i >= 4) {
            unsigned point = (at[0] & 0x07U) << 18 | (at[1] & 0x3fU) << 12 | (at[2] & 0x3fU) << 6 |
                             (at[3] & 0x3fU);
            add_surrogate(text, 0xd800 + ((point - 0x10000) >> 10));
            add_surrogate(text, 0xdc00 + (point & 0x3ff));
            i += 3;
        } else {
            pj_text_append(text, utf8 + i, 1);
        }
    }
}

void pj_text_add_utf8(pj_text *text, const char *modified_utf8, size_t length) {
    for (size_t i = 0; i < length; i++) {
        const unsigned char *at = (const unsigned char *)modified_utf8 + i;
        size_t left = length - i;
        if (is_surrogate_pair(at, left)) {
            add_joined_pair(text, at);
            i += 5;
        } else if (is_surrogate(at, left)) {
            pj_text_add(text, "\xef\xbf\xbd");
            i += 2;
        } else if (left >= 2 && at[0] == 0xc0 && at[1] == 0x80) {
            pj_text_append(text, "", 1);
            i++;
        } else {
            pj_text_append(text, modified_utf8 + i, 1);
        }
    }
}

void pj_text_append_printable(pj_text *text, const char *string, size_t length) {
    const unsigned char *end = (const unsigned char *)string + length;
    for (const unsigned char *at = (const unsigned char *)string; at < end; at++) {
        if (is_surrogate_pair(at, (size_t)(end - at))) {
            add_joined_pair(text, at);
            at += 5;
        } else if (end - at >= 2 && at[0] == 0xc0 && at[1] == 0x80) {
            pj_text_add(text, "\\x00");
            at++;
        } else if (*at < 0x20 || *at == 0x7f) {
            pj_text_format(text, "\\x%02x", *at);
        } else {
            pj_text_append(text, (const char *)at, 1);
        }
    }
}

void pj_text_add_printable(pj_text *text, const char *string) {
    pj_text_append_printable(text, string, strlen(string));
}
