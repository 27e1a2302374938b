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
static void add_escaped(pj_text *text, const char *at, size_t length, bool is_for_jni) {
    static const char escaped[] = "_;[";
    unsigned previous = 0;
    for (const char *end = at + length; at < end;) {
        unsigned unit = pj_take_unit(&at);
        const char *escape = unit > 0 && unit < 0x80 ? strchr(escaped, (int)unit) : NULL;
        /* A digit after a slash would read as an escape; JNI leaves it even so. */
        if (is_letter(unit) || (is_digit(unit) && (is_for_jni || previous != '/'))) {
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

static void add_mangled(pj_text *text, const char *at, size_t length) {
    add_escaped(text, at, length, false);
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

void pj_text_append_plain_name(pj_text *text, const char *name, size_t length) {
    for (const char *at = name, *end = name + length; at < end;) {
        const char *start = at;
        unsigned unit = pj_take_unit(&at);
        if (unit == '_' || unit == '$') {
            pj_text_add(text, "_");
        } else {
            add_mangled(text, start, (size_t)(at - start));
        }
    }
}

const char *pj_simple_name(const char *name, size_t length) {
    const char *slash = memrchr(name, '/', length);
    return slash == NULL ? name : slash + 1;
}

bool pj_text_add_short_class(pj_text *text, const char *class_name) {
    const char *simple = pj_simple_name(class_name, strlen(class_name));
    bool is_usual = *class_name != '[' && is_upper((unsigned char)*simple);
    if (is_usual) {
        pj_text_append_plain_name(text, simple, strlen(simple));
    }
    return is_usual;
}

void pj_text_add_plain_parameters(pj_text *text, const char *descriptor) {
    pj_text_add(text, descriptor[1] == ')' ? "_void" : "");
    for (const char *type = descriptor + 1, *end; *type != ')'; type = end) {
        end = pj_skip_type(type);
        const char *element = type + strspn(type, "[");
        pj_text_add(text, "_");
        if (*element == 'L') {
            const char *simple =
                pj_simple_name(element + 1, (size_t)(end - element) - strlen("L;"));
            pj_text_append_plain_name(text, simple, (size_t)(end - 1 - simple));
        } else {
            pj_text_write_type(text, element, pj_text_append);
        }
        for (; type < element; type++) {
            pj_text_add(text, "Array");
        }
    }
}

void pj_text_add_jni_function(pj_text *text, const char *class_name, const char *name,
                              const char *descriptor) {
    pj_text_add(text, "Java_");
    add_escaped(text, class_name, strlen(class_name), true);
    pj_text_add(text, "_");
    add_escaped(text, name, strlen(name), true);
    if (descriptor != NULL) {
        pj_text_add(text, "__");
        add_escaped(text, descriptor + 1, pj_parameters_length(descriptor) - strlen("()"), true);
    }
}

/* In plain ASCII, with its quotes. */
static void add_c_string(pj_text *text, const char *string) {
    pj_text_add(text, "\"");
    for (const unsigned char *at = (const unsigned char *)string; *at != 0; at++) {
        /* Question marks could make a trigraph. An octal escape ends after three digits. */
        bool is_plain = *at >= ' ' && *at <= '~' && strchr("\"\\?", *at) == NULL;
        pj_text_format(text, is_plain ? "%c" : "\\%03o", *at);
    }
    pj_text_add(text, "\"");
}

void pj_text_add_row_end(pj_text *text, const char *const strings[3], bool is_optional) {
    for (size_t i = 0; i < 3; i++) {
        if (strings[i] != NULL) {
            pj_text_add(text, ", ");
            add_c_string(text, strings[i]);
        }
    }
    pj_text_add(text, is_optional ? ", PREJNI_OPTIONAL)," : "),");
}
