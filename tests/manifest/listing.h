/* A manifest as lines that a test can compare. */
#ifndef PJ_TESTS_LISTING_H
#define PJ_TESTS_LISTING_H

#include "manifest/manifest.h"

/* Settles the manifest and appends a line for each thing that it lists. */
void add_listing(pj_text *text, pj_manifest *manifest);

#endif
