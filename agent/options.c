#include "options.h"

#include "manifest/reader.h"
#include "support/utf8.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <malloc.h>
#include <prejni/version.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define PID_MARK "{pid}"

typedef struct {
    const char *form;
    const char *effect;
    /* Takes a path, or NULL if the form allows none. Without this, the option sets `flag`. */
    bool (*apply)(pj_options *options, const char *path, pj_text *error);
    size_t flag;
} agent_option;

static bool apply_manifest(pj_options *options, const char *path, pj_text *error) {
    bool read = pj_manifest_read_path(&options->manifest, path, error);
    /* The parsed JSON was many times the size of what is kept, and lies below it in the heap. */
    malloc_trim(0);
    return read;
}

static bool no_memory(pj_text *error) {
    pj_text_add(error, "out of memory");
    return false;
}

static int access_error(const char *path, int mode) {
    return access(path, mode) == 0 ? 0 : errno;
}

/*
 * Why the file can't be written, as an errno value, or 0. Creates nothing. A recording makes its
 * folders and replaces its file, and a report does neither.
 */
static int write_error(const char *path, bool is_recording) {
    struct stat status;
    if (stat(path, &status) != 0) {
        if (errno != ENOENT) {
            return errno;
        }
    } else if (S_ISDIR(status.st_mode)) {
        return EISDIR;
    } else if (!is_recording) {
        return access_error(path, W_OK);
    }
    char copy[PATH_MAX];
    snprintf(copy, sizeof copy, "%s", path);
    char *folder = dirname(copy);
    while (is_recording && access_error(folder, F_OK) == ENOENT && strcmp(folder, ".") != 0) {
        folder = dirname(folder);
    }
    return access_error(folder, W_OK | X_OK);
}

/* Found now, the mistake costs a restart; found at exit, it costs the run. */
static bool can_write(const char *path, bool is_recording, pj_text *error) {
    int cause = write_error(path, is_recording);
    if (cause != 0) {
        pj_text_add_printable(error, path);
        pj_text_format(error, ": %s: %s",
                       is_recording ? "look-ups cannot be recorded there"
                                    : "the report cannot be written",
                       strerror(cause));
    }
    return cause == 0;
}

static bool apply_report(pj_options *options, const char *path, pj_text *error) {
    options->report = true;
    free(options->report_path);
    options->report_path = path == NULL ? NULL : strdup(path);
    return path == NULL ||
           (options->report_path == NULL ? no_memory(error) : can_write(path, false, error));
}

static bool record_in(pj_options *options, const char *folder, pj_save_mode mode, pj_text *error) {
    char *path;
    if (asprintf(&path, "%s/reachability-metadata.json", folder) < 0) {
        return no_memory(error);
    }
    bool conflicts = options->record_path != NULL &&
                     (options->record_mode != mode || strcmp(options->record_path, path) != 0);
    free(options->record_path);
    options->record_path = path;
    options->record_mode = mode;
    if (conflicts) {
        pj_text_add(error, "look-ups are recorded in one folder; give config-output-dir or "
                           "config-merge-dir only once");
        return false;
    }
    pj_manifest present = {0};
    bool is_sound =
        can_write(path, true, error) && (mode != PJ_SAVE_MERGING || access(path, F_OK) != 0 ||
                                         pj_manifest_read_path(&present, path, error));
    pj_manifest_free(&present);
    return is_sound;
}

static bool apply_output_dir(pj_options *options, const char *folder, pj_text *error) {
    return record_in(options, folder, PJ_SAVE_REPLACING, error);
}

static bool apply_merge_dir(pj_options *options, const char *folder, pj_text *error) {
    return record_in(options, folder, PJ_SAVE_MERGING, error);
}

#define SETS(flag) NULL, offsetof(pj_options, flag)

static const agent_option OPTIONS[] = {
    {"manifest=PATH", "resolve what this file or folder lists as its classes load", apply_manifest,
     0},
    {"scan=off", "don't look for manifests on the class path and module path", SETS(scan_off)},
    {"cache=off", "leave every JNI look-up to the JVM", SETS(cache_off)},
    {"direct=off", "leave all but look-ups to the JVM's own functions", SETS(direct_off)},
    {"strict", "end the JVM if a loaded class lacks a member that manifest= lists", SETS(strict)},
    {"config-output-dir=DIR", "record look-ups in DIR/reachability-metadata.json", apply_output_dir,
     0},
    {"config-merge-dir=DIR", "likewise, keeping what that file holds", apply_merge_dir, 0},
    {"report[=FILE]", "profile JNI; print at exit and on jcmd PID JVMTI.data_dump", apply_report,
     0},
    {"help", "print this and exit", SETS(help)},
};

enum {
    OPTION_COUNT = sizeof OPTIONS / sizeof *OPTIONS
};

static const agent_option *find_option(const char *item, size_t name_length) {
    for (size_t i = 0; i < OPTION_COUNT; i++) {
        if (strcspn(OPTIONS[i].form, "=[") == name_length &&
            memcmp(OPTIONS[i].form, item, name_length) == 0) {
            return &OPTIONS[i];
        }
    }
    return NULL;
}

static bool apply_path(pj_options *options, const agent_option *option, const char *value,
                       pj_text *error) {
    pj_text path = {0};
    for (const char *mark; (mark = strstr(value, PID_MARK)) != NULL;
         value = mark + strlen(PID_MARK)) {
        pj_text_format(&path, "%.*s%ld", (int)(mark - value), value, (long)getpid());
    }
    pj_text_add(&path, value);
    bool fine = path.failed ? no_memory(error) : option->apply(options, path.data, error);
    pj_text_free(&path);
    return fine;
}

static bool apply(pj_options *options, const char *item, pj_text *error) {
    size_t name_length = strcspn(item, "=");
    const char *rest = item + name_length;
    const agent_option *option = find_option(item, name_length);
    if (option != NULL && option->apply == NULL && strcmp(item, option->form) == 0) {
        *(bool *)((char *)options + option->flag) = true;
        return true;
    }
    if (option != NULL && option->apply != NULL) {
        if (rest[0] == '=' && rest[1] != '\0') {
            return apply_path(options, option, rest + 1, error);
        }
        if (rest[0] == '\0' && option->form[name_length] == '[') {
            return option->apply(options, NULL, error);
        }
    }
    pj_text_add(error, option == NULL ? "unknown option \"" : "malformed option \"");
    pj_text_add_printable(error, item);
    pj_text_add(error, "\"; the options are ");
    for (size_t i = 0; i < OPTION_COUNT; i++) {
        pj_text_format(error, "%s%s", i == 0 ? "" : ", ", OPTIONS[i].form);
    }
    return false;
}

static bool is_in_environment(const char *text) {
    const char *const names[] = {"JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        const char *value = getenv(names[i]);
        if (value != NULL && strstr(value, text) != NULL) {
            return true;
        }
    }
    return false;
}

bool pj_options_parse(pj_options *options, const char *text, pj_text *error) {
    char *items = strdup(text == NULL ? "" : text);
    if (items == NULL) {
        return no_memory(error);
    }
    options->is_from_environment |= *items != '\0' && is_in_environment(items);
    bool fine = true;
    char *rest;
    for (const char *item = strtok_r(items, ",", &rest); fine && item != NULL;
         item = strtok_r(NULL, ",", &rest)) {
        fine = apply(options, item, error);
    }
    free(items);
    pj_manifest_sort(&options->manifest);
    return fine;
}

void pj_options_free(pj_options *options) {
    pj_manifest_free(&options->manifest);
    free(options->report_path);
    free(options->record_path);
}

void pj_options_print_help(FILE *out) {
    fputs("prejni " PREJNI_VERSION "\n"
          "usage: java -agentpath:/path/to/libprejni-agent.so[=option,...] ...\n"
          "       java -javaagent:/path/to/prejni-agent.jar[=option,...] ...\n\n",
          out);
    for (size_t i = 0; i < OPTION_COUNT; i++) {
        fprintf(out, "  %-22s %s\n", OPTIONS[i].form, OPTIONS[i].effect);
    }
    fputs("\nmanifest= may be repeated. In a path, " PID_MARK " stands for the process's ID.\n"
          "A report whose FILE ends in .json is written as JSON.\n",
          out);
}
