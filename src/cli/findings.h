/* What a check found, and its two printed forms. */
#ifndef PJ_CLI_FINDINGS_H
#define PJ_CLI_FINDINGS_H

#include "cli/fail.h"
#include "cli/loader.h"
#include "support/suggest.h"

typedef enum {
    PJ_MISSING_CLASS,
    PJ_UNLOADABLE_CLASS,
    PJ_MISSING_FIELD,
    PJ_MISSING_METHOD,
    PJ_BAD_TABLE_ROW,
    PJ_UNREADABLE_MANIFEST,
    PJ_NOTHING_TO_CHECK,
    PJ_CANNOT_THROW,
    PJ_MISSING_NATIVE,
    PJ_STRAY_NATIVE,
    PJ_SHARED_FUNCTION,
    PJ_HIDDEN_ON_LOAD
} pj_problem_kind;

/* The strings are printable UTF-8. All but `message` may be NULL. */
typedef struct {
    pj_problem_kind kind;
    const char *message;
    const char *source;
    const char *class_name;
    const char *member;
    const char *candidate;
    bool is_error;
} pj_problem;

/* The native methods that the libraries have. */
typedef struct {
    bool are_checked;
    size_t exported;
    size_t registered;
    /* Those whose names are in a library that builds its table as it runs. */
    pj_strings unverified;
} pj_found_natives;

/* Start from {0}. It lives as long as the process. */
typedef struct {
    /* Whether what is added from now on is only a warning. */
    bool is_lenient;
    /* Whether what would be a warning is an error. */
    bool is_strict;
    pj_problem *problems;
    size_t count;
    size_t errors;
    /* The manifests, tables and libraries that were checked. */
    pj_strings sources;
    size_t classes;
    size_t members;
    /* Classes that are listed only under conditions that do not hold. */
    size_t skipped;
    pj_found_natives natives;
    struct pj_counted *counted;
} pj_findings;

/* These copy what they keep. Names are spelled as in JNI. */
void pj_note_source(pj_findings *findings, const char *source);
void pj_note_problem(pj_findings *findings, pj_problem_kind kind, const char *source,
                     const char *class_name, const char *message);

/* It copies and prints `source` and `class_name` as the others do, and keeps the other strings. */
void pj_note(pj_findings *findings, pj_problem problem);

/* Each counts once, however many manifests and tables list it. */
void pj_count_class(pj_findings *findings, const char *class_name);
void pj_count_member(pj_findings *findings, const char *holder, const char *name,
                     const char *descriptor);

/*
 * Gives a local reference to a listed class. Or it gives NULL, and notes why unless the class is
 * optional and only absent.
 */
jclass pj_load_listed_class(pj_findings *findings, const pj_loader *loader, const char *source,
                            const char *class_name, bool is_required);

void pj_note_member(pj_findings *findings, const char *source, const char *class_name,
                    const pj_suggestion *missing);

/* One line for each problem. */
void pj_text_add_problems(pj_text *text, const pj_findings *findings);
void pj_text_add_summary(pj_text *text, const pj_findings *findings);
void pj_text_add_findings_json(pj_text *text, const pj_findings *findings);

#endif
