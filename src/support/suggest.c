#include "support/suggest.h"

#include "support/descriptors.h"

#include <string.h>

enum {
    LONGEST_COMPARED = 255
};

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

size_t pj_edit_distance(const char *a, const char *b) {
    size_t a_length = strnlen(a, LONGEST_COMPARED);
    size_t b_length = strnlen(b, LONGEST_COMPARED);
    size_t row[LONGEST_COMPARED + 1] = {0};
    for (size_t j = 0; j <= b_length; j++) {
        row[j] = j;
    }
    for (size_t i = 1; i <= a_length; i++) {
        size_t diagonal = row[0];
        row[0] = i;
        for (size_t j = 1; j <= b_length; j++) {
            size_t replaced = diagonal + (a[i - 1] != b[j - 1]);
            diagonal = row[j];
            row[j] = smaller(replaced, smaller(row[j], row[j - 1]) + 1);
        }
    }
    return row[b_length];
}

/* The name decides; descriptors, which are at most LONGEST_COMPARED apart, break ties. */
static size_t name_score(const pj_suggestion *search, const char *name) {
    return pj_edit_distance(name, search->name) * (LONGEST_COMPARED + 1);
}

static bool improves(const pj_suggestion *search, size_t score) {
    return search->nearest.length == 0 || score < search->score;
}

bool pj_suggestion_may_take(const pj_suggestion *search, const char *name) {
    return (name[0] == '<') == (search->name[0] == '<') && strcmp(name, "<clinit>") != 0 &&
           improves(search, name_score(search, name));
}

static void add_member(pj_text *text, const char *name, const char *descriptor, bool is_static) {
    pj_text_add(text, is_static ? "static " : "");
    pj_text_add_declaration(text, name, descriptor);
}

void pj_suggestion_offer(pj_suggestion *search, const char *name, const char *descriptor,
                         bool is_static) {
    if (pj_is_method(descriptor) != search->is_method || !pj_suggestion_may_take(search, name)) {
        return;
    }
    size_t score = name_score(search, name);
    if (search->descriptor != NULL) {
        score += pj_edit_distance(descriptor, search->descriptor);
    }
    if (improves(search, score)) {
        search->score = score;
        pj_text_clear(&search->nearest);
        add_member(&search->nearest, name, descriptor, is_static);
    }
}

void pj_text_add_wanted(pj_text *text, const pj_suggestion *search) {
    add_member(text, search->name, search->descriptor == NULL ? "" : search->descriptor,
               search->is_static);
}

void pj_text_add_missing(pj_text *text, const pj_suggestion *search) {
    const char *method = strcmp(search->name, "<init>") == 0 ? "constructor" : "method";
    pj_text_format(text, " has no %s \"", search->is_method ? method : "field");
    pj_text_add_wanted(text, search);
    pj_text_add(text, "\"");
    text->failed |= search->nearest.failed;
    if (search->nearest.length != 0) {
        pj_text_format(text, "; it has \"%s\"", search->nearest.data);
    }
}
