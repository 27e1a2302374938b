#include "support/descriptors.h"

#include "support/utf8.h"

#include <string.h>

/* Indexed by prejni_type. */
static const struct {
    char descriptor[2];
    const char *name;
} types[] = {{"", NULL},      {"Z", "boolean"}, {"B", "byte"}, {"C", "char"},
             {"S", "short"},  {"I", "int"},     {"J", "long"}, {"F", "float"},
             {"D", "double"}, {"L", NULL},      {"V", "void"}};

unsigned pj_type_at(const char *type) {
    char letter = (char)(*type == '[' ? 'L' : *type);
    unsigned index = sizeof types / sizeof *types - 1;
    while (index > 0 && types[index].descriptor[0] != letter) {
        index--;
    }
    return index;
}

const char *pj_primitive_descriptor(unsigned type) {
    return types[type].descriptor;
}

char pj_primitive_letter(const char *name, size_t length) {
    for (size_t i = 0; i < sizeof types / sizeof *types; i++) {
        const char *known = types[i].name;
        if (known != NULL && strlen(known) == length && memcmp(known, name, length) == 0) {
            return types[i].descriptor[0];
        }
    }
    return 0;
}

const char *pj_skip_type(const char *descriptor) {
    const char *element = descriptor + strspn(descriptor, "[");
    if (*element == 'L') {
        const char *end = strchr(element, ';');
        return end == NULL || end == element + 1 ? NULL : end + 1;
    }
    return pj_type_at(element) == 0 ? NULL : element + 1;
}

/* A class's name may hold a ")", so the parameters have to be walked. */
size_t pj_parameters_length(const char *descriptor) {
    const char *type = pj_is_method(descriptor) ? descriptor + 1 : NULL;
    while (type != NULL && *type != ')') {
        type = pj_skip_type(type);
    }
    return type == NULL ? 0 : (size_t)(type + 1 - descriptor);
}

const char *pj_last_type(const char *descriptor) {
    const char *type = descriptor + pj_parameters_length(descriptor);
    const char *end = pj_skip_type(type);
    return end != NULL && *end == '\0' ? type : NULL;
}

void pj_text_write_class(pj_text *text, const char *name, size_t length, pj_name_writer *write) {
    for (const char *slash; (slash = memchr(name, '/', length)) != NULL; name = slash + 1) {
        write(text, name, (size_t)(slash - name));
        pj_text_add(text, ".");
        length -= (size_t)(slash + 1 - name);
    }
    write(text, name, length);
}

const char *pj_text_write_type(pj_text *text, const char *type, pj_name_writer *write) {
    const char *end = pj_skip_type(type);
    if (end == NULL) {
        return NULL;
    }
    const char *element = type + strspn(type, "[");
    if (*element == 'L') {
        pj_text_write_class(text, element + 1, (size_t)(end - element) - 2, write);
    } else {
        pj_text_add(text, types[pj_type_at(element)].name);
    }
    for (; type < element; type++) {
        pj_text_add(text, "[]");
    }
    return end;
}

void pj_text_write_declaration(pj_text *text, const char *name, const char *descriptor,
                               pj_name_writer *write) {
    size_t parameters = pj_parameters_length(descriptor);
    if (parameters > 0 && strcmp(name, "<init>") == 0) {
        pj_text_add(text, name);
    } else {
        pj_text_add(text, pj_text_write_type(text, descriptor + parameters, write) ? " " : "");
        write(text, name, strlen(name));
    }
    if (parameters > 0) {
        pj_text_add(text, "(");
        for (const char *type = descriptor + 1; *type != ')';) {
            type = pj_text_write_type(text, type, write);
            pj_text_add(text, *type == ')' ? "" : ", ");
        }
        pj_text_add(text, ")");
    }
}

void pj_text_add_declaration(pj_text *text, const char *name, const char *descriptor) {
    pj_text_write_declaration(text, name, descriptor, pj_text_append_printable);
}

void pj_text_add_dotted(pj_text *text, const char *class_name) {
    pj_text_write_class(text, class_name, strlen(class_name), pj_text_append_printable);
}
