#include "fuzz.h"

#include "listing.h"
#include "manifest/disk.h"
#include "manifest/merge.h"
#include "manifest/reader.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static char *scratch;

void refute(const char *file, int line, const char *claim, const char *a, const char *b) {
    fprintf(stderr, "%s:%d: does not hold: %s\n%s\n%s\n", file, line, claim, a, b);
    abort();
}

void require_same(const char *file, int line, const pj_text *a, const pj_text *b) {
    if (a->length != b->length || memcmp(pj_text_string(a), pj_text_string(b), a->length) != 0) {
        refute(file, line, "these are the same", pj_text_string(a), pj_text_string(b));
    }
}

bool is_one_line(const pj_text *text) {
    for (size_t i = 0; i < text->length; i++) {
        if ((unsigned char)text->data[i] < ' ') {
            return false;
        }
    }
    return text->length > 0;
}

void require_round_trip(pj_merge *merge, pj_save_mode mode, pj_text *listing) {
    pj_text json = {0};
    pj_text again = {0};
    pj_text error = {0};
    pj_manifest manifest = {0};
    REQUIRE(pj_merge_save(merge, "m", mode, &error) && pj_file_read("m", &json, &error));
    REQUIRE(pj_manifest_read_path(&manifest, "m", &error));
    add_listing(listing, &manifest);
    pj_merge_free(merge);
    REQUIRE(pj_merge_add_path(merge, "m", &error) && pj_merge_write(merge, "m", &again, &error));
    REQUIRE_SAME(&json, &again);
    pj_merge_free(merge);
    pj_manifest_free(&manifest);
    pj_text_free(&json);
    pj_text_free(&again);
}

/* NOLINTNEXTLINE(bugprone-reserved-identifier): the linker's name. A disk would set the pace. */
int __wrap_fsync(int file) {
    (void)file;
    return 0;
}

static void remove_scratch_folder(void) {
    DIR *folder = opendir(scratch);
    REQUIRE(folder != NULL);
    for (const struct dirent *each; (each = readdir(folder)) != NULL;) {
        unlinkat(dirfd(folder), each->d_name, 0);
    }
    closedir(folder);
    REQUIRE(rmdir(scratch) == 0);
}

void enter_scratch_folder(void) {
    if (scratch == NULL) {
        char name[] = "scratch-XXXXXX";
        REQUIRE(mkdtemp(name) != NULL && chdir(name) == 0);
        scratch = get_current_dir_name();
        REQUIRE(scratch != NULL && atexit(remove_scratch_folder) == 0);
    }
}

void put_file(const char *name, const void *bytes, size_t length) {
    /* ext4 waits for the disk when a file is truncated and written again. */
    unlink(name);
    FILE *file = fopen(name, "we");
    REQUIRE(file != NULL && fwrite(bytes, 1, length, file) == length && fclose(file) == 0);
}
