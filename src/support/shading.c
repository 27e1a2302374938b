#include "support/shading.h"

#include <string.h>

static bool name_starts_with(const char *name, const char *start) {
    return strncmp(name, start, strlen(start)) == 0;
}

static bool is_package_name(const char *name) {
    for (size_t length; *name != '\0'; name += length + (name[length] != '\0')) {
        length = strcspn(name, "./");
        if (length == 0 || strcspn(name, ";[*") < length) {
            return false;
        }
    }
    return true;
}

static void add_relocated_package(pj_text *list, const char *package) {
    size_t length = strlen(package);
    pj_text_append_replacing(list, package, length, '.', '/');
    pj_text_add(list, length == 0 || strchr("./", package[length - 1]) != NULL ? "" : "/");
    pj_text_append(list, "", 1);
}

bool pj_shading_relocate(pj_shading *shading, const char *from, const char *to) {
    if (*from == '\0' || !is_package_name(from) || !is_package_name(to)) {
        return false;
    }
    add_relocated_package(&shading->relocations, from);
    add_relocated_package(&shading->relocations, to);
    return true;
}

bool pj_is_jdk_class(const char *name) {
    return name_starts_with(name, "java/") || name_starts_with(name, "javax/") ||
           name_starts_with(name, "jdk/") || name_starts_with(name, "sun/");
}

static bool shades_nothing(const pj_shading *shading) {
    return shading->relocations.length == 0 && shading->prefix.length == 0;
}

/* `name` may go on past `length`, with a ";" that no package holds. */
static void add_shaded_name(pj_text *text, const pj_shading *shading, const char *name,
                            size_t length) {
    bool takes_prefix = shading->package.length == 0
                            ? !pj_is_jdk_class(name)
                            : name_starts_with(name, shading->package.data);
    const char *start = takes_prefix ? pj_text_string(&shading->prefix) : "";
    size_t replaced = 0;
    for (size_t at = 0; at < shading->relocations.length;) {
        const char *from = shading->relocations.data + at;
        const char *to = from + strlen(from) + 1;
        if (strlen(from) > replaced && name_starts_with(name, from)) {
            replaced = strlen(from);
            start = to;
        }
        at += strlen(from) + strlen(to) + 2;
    }
    pj_text_add(text, start);
    pj_text_append(text, name + replaced, length - replaced);
}

const char *pj_shade_class(const pj_shading *shading, const char *name, pj_text *scratch) {
    if (*name == '[' || shades_nothing(shading)) {
        return pj_shade_descriptor(shading, name, scratch);
    }
    pj_text_clear(scratch);
    add_shaded_name(scratch, shading, name, strlen(name));
    return pj_text_string(scratch);
}

const char *pj_shade_descriptor(const pj_shading *shading, const char *descriptor,
                                pj_text *scratch) {
    if (shades_nothing(shading)) {
        return descriptor;
    }
    pj_text_clear(scratch);
    for (const char *rest = descriptor; *rest != '\0';) {
        pj_text_append(scratch, rest, 1);
        if (*rest++ == 'L') {
            size_t length = strcspn(rest, ";");
            add_shaded_name(scratch, shading, rest, length);
            rest += length;
        }
    }
    return pj_text_string(scratch);
}

void pj_shading_free(pj_shading *shading) {
    pj_text_free(&shading->relocations);
    pj_text_free(&shading->prefix);
    pj_text_free(&shading->package);
}
