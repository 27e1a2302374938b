#include "classpath/class_path.h"

#include "manifest/reader.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

static bool ends_with(const char *string, const char *end) {
    size_t length = strlen(string);
    return length >= strlen(end) && strcmp(string + length - strlen(end), end) == 0;
}

bool pj_has_jar_suffix(const char *path) {
    return ends_with(path, ".jar") || ends_with(path, ".JAR");
}

static int is_jar(const struct dirent *child) {
    return pj_has_jar_suffix(child->d_name);
}

static int may_be_module(const struct dirent *child) {
    return is_jar(child) || (child->d_type != DT_REG && child->d_name[0] != '.');
}

static int by_name(const struct dirent **a, const struct dirent **b) {
    return strcmp((*a)->d_name, (*b)->d_name);
}

/* `path` is empty or ends in a slash; this appends each child's name to it in turn. */
static void each_child(pj_text *path, int (*wanted)(const struct dirent *), pj_path_visitor *visit,
                       void *context) {
    size_t length = path->length;
    struct dirent **children = NULL;
    int count =
        path->failed ? 0 : scandir(length == 0 ? "." : path->data, &children, wanted, by_name);
    path->failed |= count < 0 && errno == ENOMEM;
    for (int i = 0; i < count; i++) {
        path->length = length;
        pj_text_add(path, children[i]->d_name);
        if (!path->failed) {
            visit(context, path->data);
        }
        free(children[i]);
    }
    free(children);
}

static void visit_class_path_element(pj_text *path, pj_path_visitor *visit, void *context) {
    if (strcmp(path->data, "*") == 0 || ends_with(path->data, "/*")) {
        path->data[--path->length] = '\0';
        each_child(path, is_jar, visit, context);
    } else {
        visit(context, path->data);
    }
}

static void visit_module_path_element(pj_text *path, pj_path_visitor *visit, void *context) {
    size_t length = path->length;
    struct stat status;
    if (stat(path->data, &status) != 0 || !S_ISDIR(status.st_mode)) {
        visit(context, path->data);
        return;
    }
    pj_text_add(path, "/module-info.class");
    if (path->failed) {
        return;
    }
    bool is_module = stat(path->data, &status) == 0;
    path->length = is_module ? length : length + 1;
    path->data[path->length] = '\0';
    if (is_module) {
        visit(context, path->data);
    } else {
        each_child(path, may_be_module, visit, context);
    }
}

static bool each_element(const char *base, const char *list,
                         void (*expand)(pj_text *, pj_path_visitor *, void *),
                         pj_path_visitor *visit, void *context) {
    pj_text path = {0};
    const char *rest = list;
    do {
        size_t length = strcspn(rest, ":");
        pj_text_clear(&path);
        if (base != NULL && *rest != '/') {
            pj_text_format(&path, "%s%s", base, ends_with(base, "/") ? "" : "/");
        }
        pj_text_append(&path, length == 0 ? "." : rest, length == 0 ? 1 : length);
        if (!path.failed) {
            expand(&path, visit, context);
        }
        rest += length;
    } while (*rest++ != '\0');
    bool fine = !path.failed;
    pj_text_free(&path);
    return fine;
}

bool pj_each_class_path_element(const char *base, const char *class_path, pj_path_visitor *visit,
                                void *context) {
    return each_element(base, class_path, visit_class_path_element, visit, context);
}

bool pj_each_module(const char *base, const char *module_path, pj_path_visitor *visit,
                    void *context) {
    return each_element(base, module_path, visit_module_path_element, visit, context);
}

/* MANIFEST.MF's main section, with "\n" before each attribute and continued lines joined. */
typedef struct {
    pj_text text;
    char previous;
} main_section;

/* Stops at the first empty line: a signed jar has a long section for each entry after it. */
static bool take_main_section(void *context, const char *bytes, size_t length) {
    main_section *section = context;
    for (size_t i = 0; i < length; i++) {
        bool starts_line = section->previous == '\r' || section->previous == '\n';
        bool completes_crlf = section->previous == '\r' && bytes[i] == '\n';
        section->previous = bytes[i];
        if (bytes[i] == '\r' || bytes[i] == '\n') {
            if (starts_line && !completes_crlf) {
                return false;
            }
        } else if (!starts_line || bytes[i] != ' ') {
            size_t run = 1;
            while (i + run < length && bytes[i + run] != '\r' && bytes[i + run] != '\n') {
                run++;
            }
            pj_text_add(&section->text, starts_line ? "\n" : "");
            pj_text_append(&section->text, bytes + i, run);
            i += run - 1;
        }
    }
    return !section->text.failed && section->text.length <= PJ_MANIFEST_MAX_BYTES;
}

static void add_decoded(pj_text *path, const char *url) {
    for (; *url != '\0'; url++) {
        char byte = *url;
        if (byte == '%' && isxdigit((unsigned char)url[1]) && isxdigit((unsigned char)url[2])) {
            byte = (char)strtol((char[]){url[1], url[2], '\0'}, NULL, 16);
            url += 2;
        }
        pj_text_append(path, &byte, 1);
    }
}

/* Links are URLs, relative to where the jar really is. The JDK follows only those to files. */
static bool visit_links(char *links, const char *jar_path, pj_path_visitor *visit, void *context) {
    char *real = realpath(jar_path, NULL);
    if (real == NULL) {
        return errno != ENOMEM;
    }
    pj_text path = {0};
    char *rest = NULL;
    for (char *url = strtok_r(links, " \t", &rest); url != NULL;
         url = strtok_r(NULL, " \t", &rest)) {
        if (strncasecmp(url, "file:", strlen("file:")) == 0) {
            url += strlen("file:");
        } else if (url[strcspn(url, ":/")] == ':') {
            continue;
        }
        pj_text_clear(&path);
        pj_text_append(&path, real, *url == '/' ? 0 : (size_t)(strrchr(real, '/') + 1 - real));
        add_decoded(&path, url);
        if (!path.failed) {
            visit(context, pj_text_string(&path));
        }
    }
    bool fine = !path.failed;
    pj_text_free(&path);
    free(real);
    return fine;
}

bool pj_each_class_path_link(pj_archive *jar, const char *jar_path, pj_path_visitor *visit,
                             void *context) {
    static const char key[] = "\nClass-Path: ";
    main_section section = {.previous = '\n'};
    bool read = pj_archive_unzip(jar, take_main_section, &section);
    bool fine = !section.text.failed && (read || errno != ENOMEM);
    char *links =
        read && fine && section.text.length > 0 ? strcasestr(section.text.data, key) : NULL;
    if (links != NULL) {
        /* Of two, the JDK keeps the last. */
        for (char *later; (later = strcasestr(links + 1, key)) != NULL;) {
            links = later;
        }
        links += strlen(key);
        links[strcspn(links, "\n")] = '\0';
        fine = visit_links(links, jar_path, visit, context);
    }
    pj_text_free(&section.text);
    return fine;
}
