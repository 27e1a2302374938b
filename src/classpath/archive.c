#include "classpath/archive.h"

#include "manifest/reader.h"

#include <errno.h>
#include <fcntl.h>
#include <minizip/unzip.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    /* A name's length is a 16-bit field. */
    NAME_CAPACITY = 1 << 16,
    WINDOW_CAPACITY = 1 << 14,
    /* The agent may scan on a thread with a small stack. */
    PIECE_SIZE = 1 << 13,
    /* Pieces of a search overlap by this, which no part is longer than. */
    SEARCH_OVERLAP = 64,
    /* An archive without entries is its end record alone, and minizip does not open that. */
    EMPTY_ARCHIVE_SIZE = 22
};

static const char NO_MEMORY[] = "out of memory";
static const char DAMAGED[] = "cannot be unzipped; the jar is damaged";

/*
 * minizip asks for one byte at a time, so reads go through a window. A mapping would be simpler,
 * but then a jar that is rewritten meanwhile would end the process with SIGBUS.
 */
struct pj_archive {
    /* NULL for an archive without entries. */
    unzFile zip;
    /* The archive is `size` bytes from `base` on in `file`; if that is -1, it is `unzipped`. */
    int file;
    bool owns_file;
    uint64_t base;
    uint64_t size;
    pj_text unzipped;

    uint64_t position;
    const char *window;
    uint64_t window_start;
    size_t window_length;

    uint64_t directory_start;
    bool started;
    bool damaged;
    unz_file_info64 entry;
    char *name;
    /* The window's bytes, then the name's. */
    char buffers[];
};

/* Windows are aligned, because minizip searches the end of the file backwards. */
static bool slide_window(pj_archive *archive) {
    if (archive->file < 0 || archive->position >= archive->size) {
        return false;
    }
    archive->window_start = archive->position - archive->position % WINDOW_CAPACITY;
    uint64_t left = archive->size - archive->window_start;
    ssize_t count = TEMP_FAILURE_RETRY(pread(archive->file, archive->buffers,
                                             left < WINDOW_CAPACITY ? left : WINDOW_CAPACITY,
                                             (off_t)(archive->base + archive->window_start)));
    archive->window_length = count < 0 ? 0 : (size_t)count;
    return archive->position - archive->window_start < archive->window_length;
}

/* Out of line, so that on_read's path for one byte saves no registers. */
__attribute__((noinline)) static size_t read_bytes(pj_archive *archive, void *buffer,
                                                   size_t wanted) {
    size_t done = 0;
    while (done < wanted) {
        /* A position before the window wraps round to a large offset. */
        uint64_t offset = archive->position - archive->window_start;
        if (offset >= archive->window_length) {
            if (!slide_window(archive)) {
                break;
            }
            offset = archive->position - archive->window_start;
        }
        size_t count = archive->window_length - offset;
        count = count < wanted - done ? count : wanted - done;
        memcpy((char *)buffer + done, archive->window + offset, count);
        archive->position += count;
        done += count;
    }
    return done;
}

static uLong on_read(void *self, void *stream, void *buffer, uLong wanted) {
    (void)stream;
    pj_archive *archive = self;
    uint64_t offset = archive->position - archive->window_start;
    if (wanted != 1 || offset >= archive->window_length) {
        return read_bytes(archive, buffer, wanted);
    }
    *(char *)buffer = archive->window[offset];
    archive->position++;
    return 1;
}

static long on_seek(void *self, void *stream, ZPOS64_T offset, int origin) {
    (void)stream;
    pj_archive *archive = self;
    archive->position = offset + (origin == ZLIB_FILEFUNC_SEEK_CUR   ? archive->position
                                  : origin == ZLIB_FILEFUNC_SEEK_END ? archive->size
                                                                     : 0);
    return archive->position <= archive->size ? 0 : -1;
}

static ZPOS64_T on_tell(void *self, void *stream) {
    (void)stream;
    return ((pj_archive *)self)->position;
}

static void *on_open(void *self, const void *path, int mode) {
    (void)path;
    (void)mode;
    return self;
}

static int do_nothing(void *self, void *stream) {
    (void)self;
    (void)stream;
    return 0;
}

static pj_archive *allocate(const char **cause) {
    pj_archive *archive = malloc(sizeof *archive + WINDOW_CAPACITY + NAME_CAPACITY);
    if (archive == NULL) {
        *cause = NO_MEMORY;
        return NULL;
    }
    *archive = (pj_archive){
        .file = -1, .window = archive->buffers, .name = archive->buffers + WINDOW_CAPACITY};
    return archive;
}

/* minizip reports a failed allocation as it does damage. Clear errno before calling it. */
static const char *no_memory_or(const char *cause) {
    return errno == ENOMEM ? NO_MEMORY : cause;
}

static bool is_empty(pj_archive *archive) {
    char start[4];
    return archive->size == EMPTY_ARCHIVE_SIZE &&
           read_bytes(archive, start, sizeof start) == sizeof start &&
           memcmp(start, "PK\5\6", sizeof start) == 0;
}

/* Ends an opening, which has failed already if `*cause` is set. */
static pj_archive *read_directory(pj_archive *archive, const char **cause) {
    zlib_filefunc64_def functions = {.zopen64_file = on_open,
                                     .zread_file = on_read,
                                     .ztell64_file = on_tell,
                                     .zseek64_file = on_seek,
                                     .zclose_file = do_nothing,
                                     .zerror_file = do_nothing,
                                     .opaque = archive};
    if (*cause == NULL && !is_empty(archive)) {
        errno = 0;
        archive->zip = unzOpen2_64("", &functions);
        if (archive->zip == NULL) {
            *cause = no_memory_or("not a jar, or a damaged one");
        } else {
            /* This leaves out a launch script in front of the jar, so it may be early. */
            archive->directory_start = unzGetOffset64(archive->zip);
        }
    }
    if (*cause != NULL) {
        pj_archive_close(archive);
        return NULL;
    }
    return archive;
}

pj_archive *pj_archive_open(const char *path, const char **cause) {
    *cause = NULL;
    pj_archive *archive = allocate(cause);
    if (archive == NULL) {
        return NULL;
    }
    /* Opening a pipe would otherwise wait for a writer. */
    archive->file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    archive->owns_file = archive->file >= 0;
    struct stat status;
    if (archive->file < 0 || fstat(archive->file, &status) != 0) {
        *cause = strerror(errno);
    } else {
        archive->size = (uint64_t)status.st_size;
    }
    return read_directory(archive, cause);
}

pj_archive *pj_archive_open_nested(pj_archive *outer, const char **cause) {
    *cause = NULL;
    pj_archive *archive = allocate(cause);
    if (archive == NULL) {
        return NULL;
    }
    errno = 0;
    if (outer->entry.compression_method != 0 || outer->file < 0) {
        *cause = pj_archive_read(outer, &archive->unzipped);
        archive->window = archive->unzipped.data;
        archive->size = archive->window_length = archive->unzipped.length;
    } else if (unzOpenCurrentFile(outer->zip) == UNZ_OK) {
        /* Spring Boot stores its jars as they are, so they can be read in place. */
        archive->file = outer->file;
        archive->base = outer->base + unzGetCurrentFileZStreamPos64(outer->zip);
        archive->size = outer->entry.compressed_size;
        unzCloseCurrentFile(outer->zip);
    } else {
        *cause = no_memory_or(DAMAGED);
    }
    return read_directory(archive, cause);
}

void pj_archive_close(pj_archive *archive) {
    if (archive->zip != NULL) {
        unzClose(archive->zip);
    }
    if (archive->owns_file) {
        close(archive->file);
    }
    pj_text_free(&archive->unzipped);
    free(archive);
}

bool pj_archive_may_name(pj_archive *archive, const char *const *parts) {
    char piece[PIECE_SIZE];
    archive->position = archive->directory_start;
    for (;;) {
        size_t length = read_bytes(archive, piece, sizeof piece);
        for (const char *const *part = parts; *part != NULL; part++) {
            if (memmem(piece, length, *part, strlen(*part)) != NULL) {
                return true;
            }
        }
        if (length < sizeof piece) {
            return false;
        }
        archive->position -= SEARCH_OVERLAP;
    }
}

const char *pj_archive_next(pj_archive *archive) {
    if (archive->zip == NULL) {
        return NULL;
    }
    int result = archive->started ? unzGoToNextFile(archive->zip) : unzGoToFirstFile(archive->zip);
    archive->started = true;
    if (result == UNZ_OK) {
        result = unzGetCurrentFileInfo64(archive->zip, &archive->entry, archive->name,
                                         NAME_CAPACITY, NULL, 0, NULL, 0);
    }
    if (result == UNZ_OK) {
        return archive->name;
    }
    /* A count of 65,535 means "many", and minizip then walks until it fails. */
    unz_global_info64 whole;
    archive->damaged = result != UNZ_END_OF_LIST_OF_FILE &&
                       unzGetGlobalInfo64(archive->zip, &whole) == UNZ_OK &&
                       whole.number_entry != UINT16_MAX;
    return NULL;
}

bool pj_archive_is_damaged(const pj_archive *archive) {
    return archive->damaged;
}

uint64_t pj_archive_size(const pj_archive *archive) {
    return archive->entry.uncompressed_size;
}

bool pj_archive_unzip(pj_archive *archive, pj_archive_sink *sink, void *context) {
    errno = 0;
    if (unzOpenCurrentFile(archive->zip) != UNZ_OK) {
        return false;
    }
    char piece[PIECE_SIZE];
    int count;
    do {
        count = unzReadCurrentFile(archive->zip, piece, sizeof piece);
    } while (count > 0 && sink(context, piece, (size_t)count));
    /* Closing checks the CRC if all was read. */
    return unzCloseCurrentFile(archive->zip) == UNZ_OK && count >= 0;
}

static bool append(void *content, const char *bytes, size_t length) {
    pj_text_append(content, bytes, length);
    return !((pj_text *)content)->failed;
}

const char *pj_archive_read(pj_archive *archive, pj_text *content) {
    if (pj_archive_size(archive) > PJ_MANIFEST_MAX_BYTES) {
        return "larger than the limit of 64 MiB after unzipping";
    }
    if (!pj_archive_unzip(archive, append, content)) {
        return no_memory_or(DAMAGED);
    }
    return content->failed ? NO_MEMORY : NULL;
}

static size_t starting(const char *name, const char *folder) {
    return strncmp(name, folder, strlen(folder)) == 0 ? strlen(folder) : 0;
}

size_t pj_fat_jar_classes(const char *name) {
    return starting(name, "BOOT-INF/classes/") + starting(name, "WEB-INF/classes/");
}

bool pj_is_fat_jar_library(const char *name) {
    if (starting(name, "BOOT-INF/lib/") == 0 && starting(name, "WEB-INF/lib/") == 0 &&
        starting(name, "WEB-INF/lib-provided/") == 0) {
        return false;
    }
    return strcmp(name + strlen(name) - strlen(".jar"), ".jar") == 0;
}
