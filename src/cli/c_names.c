/* The escapes are JNI's own: _1 for "_", _2 for ";", _3 for "[", _0xxxx for any other unit. */
#include "cli/c_names.h"

#include "support/descriptors.h"

#include <string.h>

/* Not ctype.h's, which follow the locale that the JVM sets. */
static bool is_lower(unsigned unit) {
    return unit >= 'a' && unit <= 'z';
}

static bool is_upper(unsigned unit) {
    return unit >= 'A' && unit <= 'Z';
}

static bool is_letter(unsigned unit) {
    return is_lower(unit) || is_upper(unit);
}

static bool is_digit(unsigned unit) {
    return unit >= '0' && unit <= '9';
}

bool pj_is_c_identifier(const char *name) {
    for (const unsigned char *at = (const unsigned char *)name; *at != 0; at++) {
        if (!is_letter(*at) && !is_digit(*at) && *at != '_') {
            return false;
        }
    }
    return *name != '\0' && !is_digit((unsigned char)*name);
}

unsigned pj_take_unit(const char **at) {
    unsigned unit = (unsigned char)*(*at)++;
    int more = unit < 0x80 ? 0 : unit < 0xe0 ? 1 : 2;
    unit &= more == 0 ? 0x7fU : more == 1 ? 0x1fU : 0x0fU;
    for (; more > 0 && **at != '\0'; more--) {
        unit = unit << 6 | ((unsigned char)*(*at)++ & 0x3fU);
    }
    return unit;
}

/* A class's name or a descriptor, in which a bare "_" is a slash. */
static void add_mangled(pj_text *text, const char *at, size_t length) {
    static const char escaped[] = "_;[";
    unsigned previous = 0;
    for (const char *end = at + length; at < end;) {
        unsigned unit = pj_take_unit(&at);
        const char *escape = unit > 0 && unit < 0x80 ? strchr(escaped, (int)unit) : NULL;
        /* A digit after a slash would read as an escape. */
        if (is_letter(unit) || (is_digit(unit) && previous != '/')) {
            pj_text_format(text, "%c", (int)unit);
        } else if (unit == '/') {
            pj_text_add(text, "_");
        } else if (escape != NULL) {
            pj_text_format(text, "_%d", (int)(escape - escaped) + 1);
        } else {
            pj_text_format(text, "_0%04x", unit);
        }
        previous = unit;
    }
}

/* A member's name has no slashes, so an "_" before a letter can stay, as in MAX_VALUE. */
static void add_member_name(pj_text *text, const char *name) {
    for (const char *at = name; *at != '\0';) {
        const char *start = at;
        if (pj_take_unit(&at) == '_' && is_letter((unsigned char)*at)) {
            pj_text_add(text, "_");
        } else {
            add_mangled(text, start, (size_t)(at - start));
        }
    }
}

/* Nothing in C is spelled lower_Upper, as Java's usual names are. All others get a prefix. */
void pj_text_add_class_identifier(pj_text *text, const char *class_name) {
    const char *slash = strrchr(class_name, '/');
    bool is_usual = slash != NULL && is_lower((unsigned char)class_name[0]) &&
                    is_upper((unsigned char)slash[1]);
    pj_text_add(text, is_usual ? "" : "Class_");
    add_mangled(text, class_name, strlen(class_name));
}

void pj_text_add_member_identifier(pj_text *text, const pj_found_member *member, bool needs_type) {
    size_t parameters = pj_parameters_length(member->descriptor);
    if (parameters > 0 && strcmp(member->name, "<init>") == 0) {
        pj_text_add(text, "init");
    } else {
        pj_text_add(text, parameters > 0 ? "m_" : "f_");
        add_member_name(text, member->name);
    }
    /* Always with its parameters, so that a later overload renames nothing. */
    if (parameters > strlen("()")) {
        pj_text_add(text, "__");
        add_mangled(text, member->descriptor + 1, parameters - strlen("()"));
    }
    if (needs_type) {
        pj_text_add(text, "_4");
        add_mangled(text, member->descriptor + parameters, strlen(member->descriptor + parameters));
    }
}

void pj_text_add_c_string(pj_text *text, const char *string) {
    pj_text_add(text, "\"");
    for (const unsigned char *at = (const unsigned char *)string; *at != 0; at++) {
        /* Question marks could make a trigraph. An octal escape ends after three digits. */
        bool is_plain = *at >= ' ' && *at <= '~' && strchr("\"\\?", *at) == NULL;
        pj_text_format(text, is_plain ? "%c" : "\\%03o", *at);
    }
    pj_text_add(text, "\"");
}
