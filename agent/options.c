#include "options.h"

#include "manifest/reader.h"
#include "support/utf8.h"

#include <errno.h>
#include <libgen.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define PID_MARK "{pid}"

typedef enum {
    APPLIED,
    /* The value does not fit the option's form. */
    MISSPELLED,
    /* The error has been written. */
    FAILED
} verdict;

typedef struct {
    const char *name;
    const char *form;
    const char *effect;
    /* `value` is NULL if there is no "=". */
    verdict (*apply)(pj_options *options, const char *value, pj_text *error);
} option;

/* The caller frees the result. NULL if memory ran out. */
static char *expand_path(const char *value, pj_text *error) {
    pj_text path = {0};
    for (const char *mark; (mark = strstr(value, PID_MARK)) != NULL;
         value = mark + strlen(PID_MARK)) {
        pj_text_append(&path, value, (size_t)(mark - value));
        pj_text_format(&path, "%ld", (long)getpid());
    }
    pj_text_add(&path, value);
    if (path.failed) {
        pj_text_free(&path);
        pj_text_add(error, "out of memory");
    }
    return path.data;
}

static verdict apply_manifest(pj_options *options, const char *value, pj_text *error) {
    if (value == NULL || *value == '\0') {
        return MISSPELLED;
    }
    char *path = expand_path(value, error);
    bool read = path != NULL && pj_manifest_read_path(&options->manifest, path, error);
    free(path);
    /* The parsed JSON was many times the size of what is kept, and lies below it in the heap. */
    malloc_trim(0);
    return read ? APPLIED : FAILED;
}

/* Why no file can be written there, as an errno value, or 0. Creates nothing. */
static int write_obstacle(const char *path) {
    struct stat status;
    if (stat(path, &status) == 0) {
        return S_ISDIR(status.st_mode) ? EISDIR : access(path, W_OK) == 0 ? 0 : errno;
    }
    if (errno != ENOENT) {
        return errno;
    }
    char *copy = strdup(path);
    int cause = copy == NULL ? ENOMEM : access(dirname(copy), W_OK) == 0 ? 0 : errno;
    free(copy);
    return cause;
}

static verdict apply_report(pj_options *options, const char *value, pj_text *error) {
    options->report = true;
    free(options->report_path);
    options->report_path = NULL;
    if (value == NULL) {
        return APPLIED;
    }
    if (*value == '\0') {
        return MISSPELLED;
    }
    options->report_path = expand_path(value, error);
    if (options->report_path == NULL) {
        return FAILED;
    }
    /* Found now, the mistake costs a restart; found at exit, it costs the run. */
    int cause = write_obstacle(options->report_path);
    if (cause != 0) {
        pj_text_add_printable(error, options->report_path);
        pj_text_format(error, ": the report cannot be written: %s", strerror(cause));
    }
    return cause == 0 ? APPLIED : FAILED;
}

/* Why the folder can't be created or written in, as an errno value, or 0. Creates nothing. */
static int folder_obstacle(char *folder) {
    struct stat status;
    while (stat(folder, &status) != 0) {
        if (errno != ENOENT || strcmp(folder, ".") == 0) {
            return errno;
        }
        folder = dirname(folder);
    }
    return !S_ISDIR(status.st_mode) ? ENOTDIR : access(folder, W_OK | X_OK) == 0 ? 0 : errno;
}

/* As with the report, a mistake that is found only at exit costs the run. */
static bool can_record(const char *path, pj_save_mode mode, pj_text *error) {
    char *copy = strdup(path);
    int cause = copy == NULL ? ENOMEM : folder_obstacle(dirname(copy));
    free(copy);
    if (cause != 0) {
        pj_text_add_printable(error, path);
        pj_text_format(error, ": look-ups cannot be recorded there: %s", strerror(cause));
        return false;
    }
    pj_manifest present = {0};
    bool is_sound = mode != PJ_SAVE_MERGING || access(path, F_OK) != 0 ||
                    pj_manifest_read_path(&present, path, error);
    pj_manifest_free(&present);
    return is_sound;
}

static verdict record_in(pj_options *options, const char *value, pj_save_mode mode,
                         pj_text *error) {
    if (value == NULL || *value == '\0') {
        return MISSPELLED;
    }
    char *folder = expand_path(value, error);
    char *path = NULL;
    if (folder != NULL && asprintf(&path, "%s/reachability-metadata.json", folder) < 0) {
        pj_text_add(error, "out of memory");
        path = NULL;
    }
    free(folder);
    if (path == NULL) {
        return FAILED;
    }
    bool conflicts = options->record_path != NULL &&
                     (options->record_mode != mode || strcmp(options->record_path, path) != 0);
    free(options->record_path);
    options->record_path = path;
    options->record_mode = mode;
    if (conflicts) {
        pj_text_add(error, "look-ups are recorded in one folder; give config-output-dir or "
                           "config-merge-dir only once");
    }
    return !conflicts && can_record(path, mode, error) ? APPLIED : FAILED;
}

static verdict apply_output_dir(pj_options *options, const char *value, pj_text *error) {
    return record_in(options, value, PJ_SAVE_REPLACING, error);
}

static verdict apply_merge_dir(pj_options *options, const char *value, pj_text *error) {
    return record_in(options, value, PJ_SAVE_MERGING, error);
}

static verdict turn_off(bool *is_off, const char *value) {
    *is_off = true;
    return value != NULL && strcmp(value, "off") == 0 ? APPLIED : MISSPELLED;
}

static verdict apply_scan(pj_options *options, const char *value, pj_text *error) {
    (void)error;
    return turn_off(&options->scan_off, value);
}

static verdict apply_cache(pj_options *options, const char *value, pj_text *error) {
    (void)error;
    return turn_off(&options->cache_off, value);
}

static verdict apply_direct(pj_options *options, const char *value, pj_text *error) {
    (void)error;
    return turn_off(&options->direct_off, value);
}

static verdict apply_strict(pj_options *options, const char *value, pj_text *error) {
    (void)error;
    options->strict = true;
    return value == NULL ? APPLIED : MISSPELLED;
}

static verdict apply_help(pj_options *options, const char *value, pj_text *error) {
    (void)error;
    options->help = true;
    return value == NULL ? APPLIED : MISSPELLED;
}

static const option OPTIONS[] = {
    {"manifest", "manifest=PATH", "resolve what this file or folder lists as its classes load",
     apply_manifest},
    {"scan", "scan=off", "don't look for manifests on the class path and module path", apply_scan},
    {"cache", "cache=off", "leave every JNI look-up to the JVM", apply_cache},
    {"direct", "direct=off", "never touch the heap: every field goes through JNI", apply_direct},
    {"strict", "strict", "end the JVM if a loaded class lacks a member that manifest= lists",
     apply_strict},
    {"config-output-dir", "config-output-dir=DIR",
     "record look-ups in DIR/reachability-metadata.json", apply_output_dir},
    {"config-merge-dir", "config-merge-dir=DIR", "likewise, keeping what that file holds",
     apply_merge_dir},
    {"report", "report[=FILE]",
     "print members and look-ups at exit and on jcmd PID JVMTI.data_dump", apply_report},
    {"help", "help", "print this and exit", apply_help},
};

enum {
    OPTION_COUNT = sizeof OPTIONS / sizeof *OPTIONS
};

static const option *find_option(const char *item, size_t name_length) {
    for (size_t i = 0; i < OPTION_COUNT; i++) {
        if (strlen(OPTIONS[i].name) == name_length &&
            memcmp(OPTIONS[i].name, item, name_length) == 0) {
            return &OPTIONS[i];
        }
    }
    return NULL;
}

static bool apply(pj_options *options, const char *item, pj_text *error) {
    size_t name_length = strcspn(item, "=");
    const char *value = item[name_length] == '=' ? item + name_length + 1 : NULL;
    const option *known = find_option(item, name_length);
    verdict result = known == NULL ? MISSPELLED : known->apply(options, value, error);
    if (result == MISSPELLED) {
        pj_text_add(error, known == NULL ? "unknown option \"" : "malformed option \"");
        pj_text_add_printable(error, item);
        pj_text_add(error, "\"; the options are ");
        for (size_t i = 0; i < OPTION_COUNT; i++) {
            pj_text_format(error, "%s%s", i == 0 ? "" : ", ", OPTIONS[i].form);
        }
    }
    return result == APPLIED;
}

bool pj_options_parse(pj_options *options, const char *text, pj_text *error) {
    char *items = strdup(text == NULL ? "" : text);
    if (items == NULL) {
        pj_text_add(error, "out of memory");
        return false;
    }
    bool fine = true;
    char *rest;
    for (const char *item = strtok_r(items, ",", &rest); fine && item != NULL;
         item = strtok_r(NULL, ",", &rest)) {
        fine = apply(options, item, error);
    }
    free(items);
    pj_manifest_settle(&options->manifest);
    return fine;
}

void pj_options_free(pj_options *options) {
    pj_manifest_free(&options->manifest);
    free(options->report_path);
    free(options->record_path);
}

void pj_options_print_help(FILE *out) {
    fputs("prejni " PREJNI_VERSION "\n"
          "usage: java -agentpath:/path/to/libprejni-agent.so[=option,...] ...\n\n",
          out);
    for (size_t i = 0; i < OPTION_COUNT; i++) {
        fprintf(out, "  %-22s %s\n", OPTIONS[i].form, OPTIONS[i].effect);
    }
    fputs("\nmanifest= may be repeated. In a path, " PID_MARK " stands for the process's ID.\n",
          out);
}
