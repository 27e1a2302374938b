#include "support/names.h"

#include "support/descriptors.h"
#include "support/utf8.h"

#include <string.h>

static bool is_one_of(char c, const char *these) {
    return c != '\0' && strchr(these, c) != NULL;
}

/* The rule is that of an unqualified name: JVMS 4.2.2. */
bool pj_text_add_member_name(pj_text *text, const char *name, size_t length) {
    for (size_t i = 0; i < length; i++) {
        if (is_one_of(name[i], ".;[/")) {
            return false;
        }
    }
    pj_text_add_modified_utf8(text, name, length);
    return length > 0 && pj_is_utf8(name, length);
}

static bool add_binary_name(pj_text *text, const char *name, size_t length) {
    /* A class file may have such a name, but here it is a slip, and would silently never load. */
    if (length > 0 && ((unsigned char)name[0] <= ' ' || (unsigned char)name[length - 1] <= ' ')) {
        return false;
    }
    size_t start = 0;
    for (size_t i = 0; i < length; i++) {
        if (is_one_of(name[i], "./")) {
            if (!pj_text_add_member_name(text, name + start, i - start)) {
                return false;
            }
            pj_text_add(text, "/");
            start = i + 1;
        }
    }
    return pj_text_add_member_name(text, name + start, length - start);
}

static bool add_reference(pj_text *text, const char *name, size_t length) {
    pj_text_add(text, "L");
    bool valid = add_binary_name(text, name, length);
    pj_text_add(text, ";");
    return valid;
}

/* An array as Class.getName spells it. */
static bool add_runtime_array(pj_text *text, const char *type, size_t length) {
    for (; length > 0 && *type == '['; type++, length--) {
        pj_text_add(text, "[");
    }
    if (length == 1 && is_one_of(*type, "ZBCSIJFD")) {
        pj_text_append(text, type, 1);
        return true;
    }
    return length > 2 && *type == 'L' && type[length - 1] == ';' &&
           add_reference(text, type + 1, length - 2);
}

static bool ends_in_brackets(const char *type, size_t length) {
    return length >= 2 && memcmp(type + length - 2, "[]", 2) == 0;
}

bool pj_text_add_type_descriptor(pj_text *text, const char *type, size_t length) {
    if (length > 0 && *type == '[') {
        return add_runtime_array(text, type, length);
    }
    for (; ends_in_brackets(type, length); length -= 2) {
        pj_text_add(text, "[");
    }
    char code = pj_primitive_letter(type, length);
    if (code == 0) {
        return add_reference(text, type, length);
    }
    pj_text_append(text, &code, 1);
    return code != 'V';
}

bool pj_text_add_class_name(pj_text *text, const char *type, size_t length) {
    return (length > 0 && *type == '[') || ends_in_brackets(type, length)
               ? pj_text_add_type_descriptor(text, type, length)
               : add_binary_name(text, type, length);
}

const char *pj_text_add_source_type(pj_text *text, const char *descriptor) {
    const char *end = pj_skip_type(descriptor);
    const char *element = descriptor + strspn(descriptor, "[");
    if (end != NULL && element != descriptor && *element == 'L' &&
        pj_primitive_letter(element + 1, (size_t)(end - element) - 2) != 0) {
        /* An obfuscator may call a class "int", and "int[]" would be another type. */
        pj_text_append(text, descriptor, (size_t)(end - descriptor));
        return end;
    }
    return pj_text_write_type(text, descriptor, pj_text_add_utf8);
}

void pj_text_add_source_class(pj_text *text, const char *class_name) {
    if (*class_name != '[' || pj_text_add_source_type(text, class_name) == NULL) {
        pj_text_write_class(text, class_name, strlen(class_name), pj_text_add_utf8);
    }
}
