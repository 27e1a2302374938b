#include "outputs.h"

#include "manifest/disk.h"
#include "report/recording.h"
#include "report/report.h"

#include <fcntl.h>
#include <limits.h>
#include <stdatomic.h>
#include <string.h>
#include <strings.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <unistd.h>

/* Each file's name has a range of 2^30 bytes to lock, and each process one byte in every range. */
enum {
    PROCESS_BITS = 30
};

static bool is_locked(int folder, off_t start, off_t end) {
    struct flock range = {.l_type = F_WRLCK, .l_start = start, .l_len = end - start};
    return start < end && fcntl(folder, F_OFD_GETLK, &range) == 0 && range.l_type != F_UNLCK;
}

/*
 * Whether another process has reserved the file. The lock is on its folder, so it needs no file of
 * its own, outlasts renames, and ends with the process. A folder takes only shared locks: each
 * process locks a byte and then looks for others. Two that start at the same instant both give way.
 */
static bool is_taken(const char *path) {
    char folder_path[PATH_MAX];
    const char *name = basename(path);
    snprintf(folder_path, sizeof folder_path, "%.*s.", (int)(name - path), path);
    pj_make_folders(folder_path);
    int folder = pj_file_is_stream(path) ? -1 : open(folder_path, O_RDONLY | O_CLOEXEC);
    if (folder < 0) {
        return false;
    }
    unsigned hash;
    HASH_VALUE(name, (unsigned)strlen(name), hash);
    /* Not the process's ID, which containers that share a folder often have in common. */
    unsigned process;
    HASH_VALUE((const char *)getauxval(AT_RANDOM), 16U, process);
    off_t start = (off_t)hash << PROCESS_BITS;
    off_t own = start + (process >> (32 - PROCESS_BITS));
    fcntl(folder, F_OFD_SETLK, &(struct flock){.l_type = F_RDLCK, .l_start = own, .l_len = 1});
    if (is_locked(folder, start, own) || is_locked(folder, own + 1, start + (1 << PROCESS_BITS))) {
        close(folder);
        return true;
    }
    return false;
}

void pj_outputs_reserve(pj_load *load) {
    const pj_options *options = &load->options;
    load->report_is_taken = options->report_path != NULL && is_taken(options->report_path);
    load->recording_is_taken = options->record_path != NULL &&
                               options->record_mode == PJ_SAVE_REPLACING &&
                               is_taken(options->record_path);
}

/* The file to write in place of `path`, which may be in `buffer`; or NULL for none. */
static const char *choose(const char *path, bool taken, bool is_bystander, char buffer[PATH_MAX]) {
    struct stat status;
    if (is_bystander &&
        (taken || (!pj_file_is_stream(path) && stat(path, &status) == 0 && status.st_size > 0))) {
        fprintf(stderr, "prejni: %s is left as it is: this JVM looked nothing up\n", path);
        return NULL;
    }
    if (!taken) {
        return path;
    }
    snprintf(buffer, PATH_MAX, "%s.%ld", path, (long)getpid());
    fprintf(stderr, "prejni: %s belongs to a JVM that started earlier; writing %s\n", path, buffer);
    return buffer;
}

static bool names_json(const char *path) {
    const char *extension = path == NULL ? NULL : strrchr(path, '.');
    return extension != NULL && strcasecmp(extension, ".json") == 0;
}

void pj_outputs_write(JNIEnv *env, const char *refusal, bool is_exit) {
    static atomic_bool was_asked;
    if (!is_exit) {
        was_asked = true;
    }
    bool is_idle = !was_asked && pj_recording_is_empty();
    bool has_reported = false;
    char buffer[PATH_MAX];
    for (const pj_load *load = pj_latest_load(); load != NULL; load = load->earlier) {
        const pj_options *options = &load->options;
        bool is_bystander = is_idle && options->is_from_environment;
        const char *path = options->record_path;
        if (path != NULL && options->record_mode == PJ_SAVE_REPLACING) {
            path = choose(path, load->recording_is_taken, is_bystander, buffer);
        }
        if (path != NULL) {
            pj_recording_save(path, options->record_mode);
        }
        if (options->report && !has_reported) {
            has_reported = true;
            path = options->report_path;
            if (path == NULL ||
                (path = choose(path, load->report_is_taken, is_bystander, buffer)) != NULL) {
                pj_report_write(env, path, names_json(options->report_path), refusal);
            }
        }
    }
}
