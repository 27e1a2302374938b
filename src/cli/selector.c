#include "cli/selector.h"

#include "cli/fail.h"
#include "support/names.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *at;
    const char *end;
} cursor;

/* Moves up to the next of `stops`, and gives what it passed, less the spaces around it. */
static cursor take_word(cursor *in, const char *stops) {
    cursor word = {in->at, in->at};
    while (in->at < in->end && strchr(stops, *in->at) == NULL) {
        word.end = ++in->at;
    }
    while (word.at < word.end && *word.at == ' ') {
        word.at++;
    }
    while (word.at < word.end && word.end[-1] == ' ') {
        word.end--;
    }
    return word;
}

static size_t length_of(cursor word) {
    return (size_t)(word.end - word.at);
}

static bool take(cursor *in, char sign) {
    bool is_next = in->at < in->end && *in->at == sign;
    in->at += is_next;
    return is_next;
}

/* A copy for the caller to free. It empties the text. */
static char *take_string(pj_text *text) {
    char *string = pj_copy(pj_string(text));
    pj_text_free(text);
    return string;
}

/* Starts after the "(". */
static bool read_parameters(cursor *in, pj_text *parameters) {
    pj_text_add(parameters, "(");
    bool is_valid = true;
    if (!take(in, ')')) {
        do {
            cursor type = take_word(in, ",()");
            is_valid &= pj_text_add_type_descriptor(parameters, type.at, length_of(type));
        } while (take(in, ','));
        is_valid &= take(in, ')');
    }
    pj_text_add(parameters, ")");
    return is_valid;
}

static bool read_member(cursor *in, pj_selected_member *member) {
    cursor name = take_word(in, ",()");
    pj_text text = {0};
    bool is_valid = true;
    if (length_of(name) == strlen("new") && memcmp(name.at, "new", strlen("new")) == 0) {
        pj_text_add(&text, "<init>");
    } else {
        is_valid = pj_text_add_member_name(&text, name.at, length_of(name));
    }
    *member = (pj_selected_member){take_string(&text), NULL};
    if (take(in, '(')) {
        is_valid &= read_parameters(in, &text);
        member->parameters = take_string(&text);
    }
    return is_valid;
}

bool pj_selector_parse(pj_selector *selector, const char *text, size_t length) {
    cursor in = {text, text + length};
    cursor name = take_word(&in, ":");
    pj_text class_name = {0};
    bool is_valid = pj_text_add_class_name(&class_name, name.at, length_of(name));
    *selector = (pj_selector){.class_name = take_string(&class_name), .has_list = take(&in, ':')};
    if (selector->has_list && in.at < in.end) {
        do {
            selector->members =
                pj_grow(selector->members, selector->count, sizeof *selector->members);
            is_valid &= read_member(&in, &selector->members[selector->count++]);
        } while (take(&in, ','));
    }
    return is_valid && in.at == in.end;
}

void pj_selector_free(pj_selector *selector) {
    for (size_t i = 0; i < selector->count; i++) {
        free(selector->members[i].name);
        free(selector->members[i].parameters);
    }
    free(selector->members);
    free(selector->class_name);
}
