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
    PJ_NOTHING_TO_CHECK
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

/* Start from {0}. It lives as long as the process. */
typedef struct {
    /* Whether what is added from now on is only a warning. */
    bool is_lenient;
    pj_problem *problems;
    size_t count;
    size_t errors;
    /* The manifests and tables that were checked. */
    pj_strings sources;
    size_t classes;
    size_t members;
    /* Classes that are listed only under conditions that do not hold. */
    size_t skipped;
} pj_findings;

/* These copy what they keep. Names are spelled as in JNI. */
void pj_note_source(pj_findings *findings, const char *source);
void pj_note_problem(pj_findings *findings, pj_problem_kind kind, const char *source,
                     const char *class_name, const char *message);

/* `cause` is what pj_load_class gave. */
void pj_note_class(pj_findings *findings, const pj_loader *loader, const char *source,
                   const char *class_name, pj_class_state state, const char *cause);

void pj_note_member(pj_findings *findings, const char *source, const char *class_name,
                    const pj_suggestion *missing);

/* One line for each problem. */
void pj_text_add_problems(pj_text *text, const pj_findings *findings);
void pj_text_add_summary(pj_text *text, const pj_findings *findings);
void pj_text_add_findings_json(pj_text *text, const pj_findings *findings);

#endif
