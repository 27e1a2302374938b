#include "manifest/disk.h"

#include "manifest/reader.h"
#include "support/utf8.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static bool cannot_be(const char *done, const char *path, int cause, pj_text *error) {
    pj_text_add_printable(error, path);
    pj_text_format(error, ": cannot be %s: %s", done, strerror(cause));
    return false;
}

/* Stops just past the limit, since a pipe has no size to ask for. Returns an errno value. */
static int read_all(FILE *file, pj_text *content) {
    char chunk[BUFSIZ];
    while (!feof(file) && content->length <= PJ_MANIFEST_MAX_BYTES) {
        size_t count = fread(chunk, 1, sizeof chunk, file);
        if (ferror(file)) {
            return errno;
        }
        pj_text_append(content, chunk, count);
        if (content->failed) {
            return ENOMEM;
        }
    }
    return 0;
}

bool pj_file_read(const char *path, pj_text *content, pj_text *error) {
    struct stat status;
    if (stat(path, &status) != 0 || status.st_size <= PJ_MANIFEST_MAX_BYTES) {
        FILE *file = fopen(path, "re");
        if (file == NULL) {
            return cannot_be("read", path, errno, error);
        }
        int cause = read_all(file, content);
        fclose(file);
        if (cause != 0) {
            return cannot_be("read", path, cause, error);
        }
        if (content->length <= PJ_MANIFEST_MAX_BYTES) {
            return true;
        }
    }
    pj_text_add_printable(error, path);
    pj_text_format(error, ": larger than the limit of %d MiB; split it into several manifests",
                   PJ_MANIFEST_MAX_BYTES >> 20);
    return false;
}

void pj_make_folders(char *path) {
    for (char *slash = strchr(path + 1, '/'); slash != NULL; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, 0777);
        *slash = '/';
    }
}

/* Standard output or error, if it goes to this file; else -1. */
static int standard_stream_to(const struct stat *file) {
    for (int descriptor = STDOUT_FILENO; descriptor <= STDERR_FILENO; descriptor++) {
        struct stat stream;
        if (fstat(descriptor, &stream) == 0 && stream.st_dev == file->st_dev &&
            stream.st_ino == file->st_ino) {
            return descriptor;
        }
    }
    return -1;
}

/* Whether one of the links from the path to its file is the kernel's, in /proc. */
static bool leads_through_proc(const char *path) {
    enum {
        MOST_LINKS = 40
    };
    char link[PATH_MAX];
    char target[PATH_MAX];
    struct stat proc;
    struct stat status;
    snprintf(link, sizeof link, "%s", path);
    for (int i = 0; i < MOST_LINKS && lstat(link, &status) == 0 && S_ISLNK(status.st_mode); i++) {
        if (lstat("/proc/self", &proc) == 0 && proc.st_dev == status.st_dev) {
            return true;
        }
        ssize_t length = readlink(link, target, sizeof target);
        if (length <= 0) {
            break;
        }
        char *start = target[0] == '/' ? link : basename(link);
        snprintf(start, (size_t)(link + sizeof link - start), "%.*s", (int)length, target);
    }
    return false;
}

bool pj_file_is_stream(const char *path) {
    struct stat file;
    return stat(path, &file) == 0 &&
           (!S_ISREG(file.st_mode) || standard_stream_to(&file) >= 0 || leads_through_proc(path));
}

/* A copy of a standard descriptor shares its position, and works for a socket too. */
static int open_stream(const char *path) {
    struct stat file;
    int standard = stat(path, &file) == 0 ? standard_stream_to(&file) : -1;
    return standard >= 0 ? fcntl(standard, F_DUPFD_CLOEXEC, 0)
                         : open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
}

FILE *pj_file_open_output(const char *path) {
    if (!pj_file_is_stream(path)) {
        return fopen(path, "we");
    }
    int descriptor = open_stream(path);
    FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, "w");
    if (file == NULL && descriptor >= 0) {
        close(descriptor);
    }
    return file;
}

/*
 * Opens and locks the draft, the file that will be renamed to the target. Its holder renames or
 * removes it before letting go, so whoever waited finds the name gone and starts again. Nothing is
 * left behind, and a draft of a process that died is taken over. Returns -1 with errno set.
 */
static int lock_draft(const char *draft) {
    for (;;) {
        int file = open(draft, O_WRONLY | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
        if (file < 0) {
            return -1;
        }
        struct stat held;
        struct stat named;
        if (TEMP_FAILURE_RETRY(flock(file, LOCK_EX)) != 0 || fstat(file, &held) != 0) {
            int cause = errno;
            close(file);
            errno = cause;
            return -1;
        }
        if (stat(draft, &named) == 0 && named.st_dev == held.st_dev &&
            named.st_ino == held.st_ino) {
            return file;
        }
        close(file);
    }
}

static bool fill(int file, const char *path, pj_file_producer *produce, void *context,
                 pj_text *error) {
    pj_text content = {0};
    bool fine = produce(context, &content, error) &&
                (!content.failed || cannot_be("written", path, ENOMEM, error));
    for (size_t done = 0; fine && done < content.length;) {
        ssize_t count = TEMP_FAILURE_RETRY(write(file, content.data + done, content.length - done));
        fine = count >= 0 || cannot_be("written", path, errno, error);
        done += (size_t)count;
    }
    pj_text_free(&content);
    return fine;
}

static bool replace(const char *path, char *draft, pj_file_producer *produce, void *context,
                    pj_text *error) {
    pj_make_folders(draft);
    int file = lock_draft(draft);
    if (file < 0) {
        return cannot_be("written", path, errno, error);
    }
    bool fine = (ftruncate(file, 0) == 0 || cannot_be("written", path, errno, error)) &&
                fill(file, path, produce, context, error);
    struct stat old;
    if (fine && stat(path, &old) == 0) {
        /* The owner keeps the right to write, or a second process could not open the draft. */
        fchmod(file, (old.st_mode & 0777) | S_IWUSR);
    }
    fine = fine && ((fsync(file) == 0 && rename(draft, path) == 0) ||
                    cannot_be("written", path, errno, error));
    if (!fine) {
        unlink(draft);
    }
    /* Closing is not enough while a forked child still has the descriptor. */
    flock(file, LOCK_UN);
    close(file);
    return fine;
}

static bool write_in_place(const char *path, pj_file_producer *produce, void *context,
                           pj_text *error) {
    int file = open_stream(path);
    if (file < 0) {
        return cannot_be("written", path, errno, error);
    }
    bool fine = fill(file, path, produce, context, error);
    close(file);
    return fine;
}

bool pj_file_replace(const char *path, pj_file_producer *produce, void *context, pj_text *error) {
    if (pj_file_is_stream(path)) {
        return write_in_place(path, produce, context, error);
    }
    char *real = realpath(path, NULL);
    if (real == NULL && errno == ENOMEM) {
        /* It may be a link, which must not be replaced. */
        return cannot_be("written", path, ENOMEM, error);
    }
    const char *target = real == NULL ? path : real;
    pj_text draft = {0};
    pj_text_format(&draft, "%s.prejni-draft", target);
    bool fine = draft.failed ? cannot_be("written", path, ENOMEM, error)
                             : replace(target, draft.data, produce, context, error);
    pj_text_free(&draft);
    free(real);
    return fine;
}
