#include "cli/linking_report.h"

#include "cli/c_names.h"
#include "support/descriptors.h"
#include "support/utf8.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const pj_linking *linking;
    const pj_strings *excluded;
    pj_findings *findings;
    /* The library, if there is only one. */
    const char *source;
    size_t searches;
} reporter;

static const char *declaration_of(const char *name, const char *descriptor, bool is_static) {
    pj_text text = {0};
    pj_text_add_wanted(&text, &(pj_suggestion){name, descriptor, .is_static = is_static});
    return pj_string(&text);
}

/* Starts a problem and its message. */
static pj_problem about_method(const reporter *out, pj_problem_kind kind,
                               const pj_checked_native *method, pj_text *message) {
    const char *member = declaration_of(method->name, method->descriptor, method->is_static);
    pj_text_add_dotted(message, method->class_name);
    pj_text_format(message, ": the native method \"%s\" ", member);
    return (pj_problem){kind, .source = out->source, .class_name = method->class_name,
                        .member = member};
}

/* Whether a function is for a method of this name, in any class. `part` starts with its "_". */
static bool has_part(const char *function, const char *part) {
    size_t length = strlen(part);
    for (const char *at = function; (at = strstr(at, part)) != NULL; at++) {
        if (at[length] == '\0' || strncmp(at + length, "__", strlen("__")) == 0) {
            return true;
        }
    }
    return false;
}

/* The nearest exported function that no method has, if it is nearer than `distance`. */
static const char *nearest_export(const pj_linking *linking, const pj_checked_native *method,
                                  size_t distance) {
    pj_text short_name = {0};
    pj_text long_name = {0};
    pj_text_add_jni_function(&short_name, method->class_name, method->name, NULL);
    pj_text_add_jni_function(&long_name, method->class_name, method->name, method->descriptor);
    pj_text class_part = {0};
    pj_text_add_jni_function(&class_part, method->class_name, "", NULL);
    const char *own_part = pj_string(&short_name) + strlen(pj_string(&class_part)) - strlen("_");
    pj_text_free(&class_part);
    const char *nearest = NULL;
    for (size_t i = 0; i < linking->library_count; i++) {
        const pj_library *library = &linking->libraries[i].content;
        for (size_t j = 0; j < library->symbol_count; j++) {
            const pj_jni_symbol *symbol = &library->symbols[j];
            if (symbol->is_used || symbol->state != PJ_SYMBOL_EXPORTED ||
                strcmp(symbol->name, "JNI_OnLoad") == 0) {
                continue;
            }
            const pj_text *wanted = strstr(symbol->name, "__") == NULL ? &short_name : &long_name;
            size_t edits = pj_edit_distance(symbol->name, pj_string(wanted));
            if (edits < distance &&
                (edits * 2 <= strlen(method->name) || has_part(symbol->name, own_part))) {
                nearest = symbol->name;
                distance = edits;
            }
        }
    }
    pj_text_free(&short_name);
    pj_text_free(&long_name);
    return nearest;
}

static const char *printable(const char *string) {
    pj_text text = {0};
    pj_text_add_printable(&text, string);
    return pj_string(&text);
}

/* Only what no other method has, with at least half of the name, can be what was meant. */
static void add_candidate(const pj_linking *linking, const pj_checked_native *method,
                          pj_problem *problem, pj_text *message) {
    pj_suggestion search = {method->name, method->descriptor, .is_method = true};
    size_t distance = SIZE_MAX;
    const char *row_class = NULL;
    for (size_t i = 0; i < linking->row_count; i++) {
        const pj_native_row *row = &linking->rows[i].row;
        size_t edits = pj_edit_distance(row->name, method->name);
        if (!linking->rows[i].is_used && edits * 2 <= strlen(method->name)) {
            size_t score = search.nearest.length == 0 ? SIZE_MAX : search.score;
            pj_suggestion_offer(&search, row->name, row->descriptor, row->is_static);
            row_class = search.score < score ? row->class_name : row_class;
            distance = edits < distance ? edits : distance;
        }
    }
    const char *exported = nearest_export(linking, method, distance);
    if (exported != NULL) {
        problem->candidate = printable(exported);
        pj_text_format(message, "; %s is exported", problem->candidate);
    } else if (*pj_string(&search.nearest) != '\0') {
        problem->candidate = search.nearest.data;
        pj_text_format(message, "; \"%s\" is registered", problem->candidate);
        if (row_class != NULL && strcmp(row_class, method->class_name) != 0) {
            pj_text_add(message, " for ");
            pj_text_add_dotted(message, row_class);
        }
    }
}

static void add_why_unseen(pj_text *message, const pj_jni_symbol *symbol) {
    if (symbol->state == PJ_SYMBOL_MANGLED) {
        pj_text_format(message, "has the C++ name %s; declare it extern \"C\"",
                       printable(symbol->spelling));
    } else {
        pj_text_add(message, "is hidden; give it JNIEXPORT, and list it in any version script");
    }
}

/* Each is CLASS or CLASS:METHOD,METHOD, with a shell's wildcards. */
static bool is_excluded(const pj_strings *excluded, const pj_checked_native *method) {
    pj_text class_name = {0};
    pj_text name = {0};
    pj_text_add_dotted(&class_name, method->class_name);
    pj_text_add_printable(&name, method->name);
    bool matches = false;
    for (size_t i = 0; !matches && i < excluded->count; i++) {
        char *copy = pj_copy(excluded->items[i]);
        char *rest = copy;
        if (fnmatch(strsep(&rest, ":"), pj_string(&class_name), 0) == 0) {
            for (matches = rest == NULL; !matches && rest != NULL;) {
                matches = fnmatch(strsep(&rest, ","), pj_string(&name), 0) == 0;
            }
        }
        free(copy);
    }
    pj_text_free(&class_name);
    pj_text_free(&name);
    return matches;
}

static bool is_overload(const pj_checked_native *a, const pj_checked_native *b) {
    return strcmp(a->name, b->name) == 0;
}

static void report_missing(reporter *out, const pj_checked_native *method, bool is_overloaded) {
    pj_text message = {0};
    pj_problem problem = about_method(out, PJ_MISSING_NATIVE, method, &message);
    problem.is_error = method->state == PJ_UNLINKED;
    if (method->state == PJ_ONLY_NAMED) {
        pj_text_format(&message,
                       "may be registered at run time, but only its name was found, not %s",
                       printable(method->descriptor));
    } else if (method->symbol != NULL) {
        problem.candidate = printable(method->symbol->spelling);
        pj_text_format(&message, "is not exported: %s ", method->symbol->name);
        add_why_unseen(&message, method->symbol);
    } else {
        pj_text_add(&message, "is neither registered nor exported as ");
        pj_text_add_jni_function(&message, method->class_name, method->name,
                                 is_overloaded ? method->descriptor : NULL);
        if (out->searches++ < PJ_MOST_SUGGESTIONS) {
            add_candidate(out->linking, method, &problem, &message);
        }
    }
    problem.message = pj_string(&message);
    pj_note(out->findings, problem);
}

static void report_method(reporter *out, const pj_checked_native *methods, size_t count,
                          size_t index) {
    const pj_checked_native *method = &methods[index];
    bool follows_overload = index > 0 && is_overload(method - 1, method);
    pj_found_natives *found = &out->findings->natives;
    pj_text text = {0};
    if (method->state == PJ_EXPORTED) {
        found->exported++;
        if (follows_overload && method[-1].symbol == method->symbol &&
            !is_excluded(out->excluded, method)) {
            pj_problem problem = about_method(out, PJ_SHARED_FUNCTION, method, &text);
            pj_text_format(&text, "shares %s with its overloads; give each its long name",
                           method->symbol->name);
            problem.message = pj_string(&text);
            pj_note(out->findings, problem);
        }
    } else if (method->state == PJ_REGISTERED) {
        found->registered++;
    } else if (method->state == PJ_UNVERIFIED) {
        pj_text_add_dotted(&text, method->class_name);
        pj_text_add(&text, ": ");
        pj_text_add_wanted(&text, &(pj_suggestion){method->name, method->descriptor,
                                                   .is_static = method->is_static});
        pj_strings_add(&found->unverified, pj_string(&text));
    } else if (!is_excluded(out->excluded, method)) {
        report_missing(out, method,
                       follows_overload || (index + 1 < count && is_overload(method, method + 1)));
    }
}

static size_t package_length(const char *class_name) {
    return (size_t)(pj_simple_name(class_name, strlen(class_name)) - class_name);
}

/* Whether the two are in one package, or one is in a package below the other's. */
static bool are_related(const char *a, const char *b) {
    size_t a_length = package_length(a);
    size_t b_length = package_length(b);
    return (a_length == 0) == (b_length == 0) &&
           strncmp(a, b, a_length < b_length ? a_length : b_length) == 0;
}

/* The classes of which a library has at least one method, even if hidden. */
static pj_strings known_classes(const pj_linking *linking) {
    pj_strings known = {0};
    for (size_t i = 0; i < linking->count; i++) {
        const pj_checked_native *method = &linking->methods[i];
        if ((method->registrar != NULL || method->symbol != NULL) &&
            (known.count == 0 || known.items[known.count - 1] != method->class_name)) {
            pj_strings_add(&known, method->class_name);
        }
    }
    return known;
}

/* A class path also holds other libraries' classes. Those far from any known one get a line each.
 */
static void report_classes(reporter *out) {
    const pj_linking *linking = out->linking;
    pj_strings known = known_classes(linking);
    for (size_t first = 0, count; first < linking->count; first += count) {
        const pj_checked_native *methods = &linking->methods[first];
        count = pj_methods_of_class(linking, first);
        bool belongs = known.count == 0 || out->findings->is_strict;
        for (size_t i = 0; !belongs && i < known.count; i++) {
            belongs = are_related(methods->class_name, known.items[i]);
        }
        bool is_unreported = false;
        for (size_t i = 0; i < count; i++) {
            if (belongs) {
                report_method(out, methods, count, i);
            } else {
                is_unreported |= !is_excluded(out->excluded, &methods[i]);
            }
        }
        if (is_unreported) {
            pj_text message = {0};
            pj_text_add_dotted(&message, methods->class_name);
            pj_text_add(&message, ": none of its native methods was found, nor any of its package; "
                                  "if it has a library of its own, name that too");
            pj_note(out->findings, (pj_problem){PJ_MISSING_NATIVE, pj_string(&message), out->source,
                                                .class_name = methods->class_name});
        }
    }
    free((void *)known.items);
}

static void report_on_load(const pj_named_library *library, pj_findings *findings) {
    const pj_jni_symbol *on_load = pj_library_symbol(&library->content, "JNI_OnLoad");
    bool has_export = false;
    for (size_t i = 0; i < library->content.symbol_count; i++) {
        has_export |= library->content.symbols[i].state == PJ_SYMBOL_EXPORTED;
    }
    pj_problem problem = {PJ_HIDDEN_ON_LOAD, .source = library->path, .is_error = true};
    if (on_load != NULL && on_load->state != PJ_SYMBOL_EXPORTED) {
        pj_text message = {0};
        pj_text_add(&message, "JNI_OnLoad will not be called: it ");
        add_why_unseen(&message, on_load);
        problem.message = pj_string(&message);
    } else if (on_load == NULL && library->has_table && !library->has_registering_export &&
               (!has_export || library->content.file.is_stripped)) {
        problem.message = "it has a table of native methods, and exports no JNI_OnLoad to register "
                          "it; list that in any version script";
        /* An exported native method may do it. */
        problem.is_error = !has_export;
    }
    if (problem.message != NULL) {
        pj_note(findings, problem);
    }
}

/* Only a warning: its class may be one that the class path lacks, or it may never be registered. */
static void report_plain_row(const pj_library_row *at, pj_findings *findings) {
    const char *member = declaration_of(at->row.name, at->row.descriptor, false);
    pj_text message = {0};
    pj_text_format(&message, "a JNINativeMethod has \"%s\", which no class declares as native",
                   member);
    pj_note(findings, (pj_problem){PJ_STRAY_NATIVE, pj_string(&message), at->library->path,
                                   .member = member});
}

void pj_report_linking(const pj_linking *linking, const pj_strings *excluded,
                       pj_findings *findings) {
    for (size_t i = 0; i < linking->library_count; i++) {
        pj_note_source(findings, linking->libraries[i].path);
        report_on_load(&linking->libraries[i], findings);
    }
    report_classes(&(reporter){linking, excluded, findings,
                               linking->library_count == 1 ? linking->libraries->path : NULL, 0});
    for (size_t i = 0; i < linking->row_count; i++) {
        const pj_library_row *at = &linking->rows[i];
        /* Equal rows are next to each other, and the first is taken first. */
        if (at->row.class_name == NULL && !at->is_used &&
            (i == 0 || strcmp(at[-1].row.name, at->row.name) != 0 ||
             strcmp(at[-1].row.descriptor, at->row.descriptor) != 0)) {
            report_plain_row(at, findings);
        }
    }
}
