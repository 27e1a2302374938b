/* What the fuzz targets share. */
#ifndef PJ_TESTS_FUZZ_H
#define PJ_TESTS_FUZZ_H

#include "manifest/manifest.h"
#include "manifest/merge.h"

#include <stdint.h>

/* Each target defines it. A property that does not hold aborts. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define REQUIRE(condition) ((condition) ? (void)0 : refute(__FILE__, __LINE__, #condition, "", ""))
#define REQUIRE_SAME(a, b) require_same(__FILE__, __LINE__, a, b)

_Noreturn void refute(const char *file, int line, const char *claim, const char *a, const char *b);
void require_same(const char *file, int line, const pj_text *a, const pj_text *b);

/* Whether it is not empty and holds no control character. */
bool is_one_line(const pj_text *text);

/*
 * Saves the merge in the scratch folder, frees it, and appends the listing of what was saved.
 * Requires that the file can be read, and that merging it again changes nothing.
 */
void require_round_trip(pj_merge *merge, pj_save_mode mode, pj_text *listing);

/* Makes a new folder the working one, and removes it at exit with the files that put_file made. */
void enter_scratch_folder(void);
void put_file(const char *name, const void *bytes, size_t length);

#endif
