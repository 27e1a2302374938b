#include "core/bind/shading.h"

#include <string.h>

static bool starts_with(const char *string, const char *start) {
    return strncmp(string, start, strlen(start)) == 0;
}

static bool is_shaded(const pj_shading *shading, const char *name) {
    if (shading->package.length != 0) {
        return starts_with(name, shading->package.data);
    }
    return !starts_with(name, "java/") && !starts_with(name, "javax/") &&
           !starts_with(name, "jdk/") && !starts_with(name, "sun/");
}

const char *pj_shade_class(const pj_shading *shading, const char *name, pj_text *scratch) {
    if (*name == '[') {
        return pj_shade_descriptor(shading, name, scratch);
    }
    if (shading->prefix.length == 0 || !is_shaded(shading, name)) {
        return name;
    }
    pj_text_clear(scratch);
    pj_text_format(scratch, "%s%s", shading->prefix.data, name);
    return pj_text_string(scratch);
}

const char *pj_shade_descriptor(const pj_shading *shading, const char *descriptor,
                                pj_text *scratch) {
    if (shading->prefix.length == 0) {
        return descriptor;
    }
    pj_text_clear(scratch);
    for (const char *rest = descriptor; *rest != '\0';) {
        pj_text_append(scratch, rest, 1);
        if (*rest++ == 'L') {
            size_t length = strcspn(rest, ";");
            pj_text_add(scratch, is_shaded(shading, rest) ? shading->prefix.data : "");
            pj_text_append(scratch, rest, length);
            rest += length;
        }
    }
    return pj_text_string(scratch);
}
