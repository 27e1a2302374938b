#include "cli/findings.h"

#include "manifest/json.h"
#include "support/descriptors.h"
#include "support/utf8.h"

#include <stdlib.h>
#include <string.h>
#include <uthash.h>

static const char *const KIND_NAMES[] = {
    [PJ_MISSING_CLASS] = "missing-class",       [PJ_UNLOADABLE_CLASS] = "unloadable-class",
    [PJ_MISSING_FIELD] = "missing-field",       [PJ_MISSING_METHOD] = "missing-method",
    [PJ_BAD_TABLE_ROW] = "bad-table-row",       [PJ_UNREADABLE_MANIFEST] = "unreadable-manifest",
    [PJ_NOTHING_TO_CHECK] = "nothing-to-check", [PJ_CANNOT_THROW] = "cannot-throw",
    [PJ_MISSING_NATIVE] = "missing-native",     [PJ_STRAY_NATIVE] = "stray-native",
    [PJ_SHARED_FUNCTION] = "shared-function",   [PJ_HIDDEN_ON_LOAD] = "hidden-on-load",
};

struct pj_counted {
    UT_hash_handle hh;
    pj_text key;
};

/* A lasting copy of `string` as `add` prints it. */
static const char *printed(void (*add)(pj_text *, const char *), const char *string) {
    if (string == NULL) {
        return NULL;
    }
    pj_text text = {0};
    add(&text, string);
    return pj_string(&text);
}

void pj_note(pj_findings *findings, pj_problem problem) {
    problem.source = printed(pj_text_add_printable, problem.source);
    problem.class_name = printed(pj_text_add_dotted, problem.class_name);
    problem.is_error = findings->is_strict || (problem.is_error && !findings->is_lenient);
    findings->problems = pj_grow(findings->problems, findings->count, sizeof *findings->problems);
    findings->problems[findings->count++] = problem;
    findings->errors += problem.is_error;
}

static pj_problem *add_problem(pj_findings *findings, pj_problem_kind kind, const char *source,
                               const char *class_name) {
    pj_note(findings,
            (pj_problem){kind, .source = source, .class_name = class_name, .is_error = true});
    return &findings->problems[findings->count - 1];
}

static bool is_uncounted(pj_findings *findings, const char *holder, const char *name,
                         const char *descriptor) {
    pj_text key = {0};
    pj_text_format(&key, "%s.%s.%s", holder, name, descriptor);
    struct pj_counted *entry;
    HASH_FIND(hh, findings->counted, pj_string(&key), key.length, entry);
    if (entry != NULL) {
        pj_text_free(&key);
        return false;
    }
    entry = pj_grow(NULL, 0, sizeof *entry);
    entry->key = key;
    HASH_ADD_KEYPTR(hh, findings->counted, key.data, key.length, entry);
    pj_need_memory(entry->hh.tbl != NULL);
    return true;
}

void pj_count_class(pj_findings *findings, const char *class_name) {
    findings->classes += is_uncounted(findings, class_name, "", "");
}

void pj_count_member(pj_findings *findings, const char *holder, const char *name,
                     const char *descriptor) {
    findings->members += is_uncounted(findings, holder, name, descriptor);
}

void pj_note_source(pj_findings *findings, const char *source) {
    pj_strings_add(&findings->sources, printed(pj_text_add_printable, source));
}

void pj_note_problem(pj_findings *findings, pj_problem_kind kind, const char *source,
                     const char *class_name, const char *message) {
    add_problem(findings, kind, source, class_name)->message = pj_copy(message);
}

/* The commonest slip is a nested class's name as Java source writes it. */
static const char *as_nested_class(const pj_loader *loader, const char *class_name) {
    enum {
        DEEPEST_NESTING = 3
    };
    char *name = pj_copy(class_name);
    const char *found = NULL;
    for (int i = 0; found == NULL && i < DEEPEST_NESTING && strchr(name, '/') != NULL; i++) {
        *strrchr(name, '/') = '$';
        jclass klass;
        if (pj_load_class(loader, name, &klass, NULL) == PJ_CLASS_PREPARED) {
            found = printed(pj_text_add_dotted, name);
            (*loader->jvm.env)->DeleteLocalRef(loader->jvm.env, klass);
        }
    }
    free(name);
    return found;
}

/* `cause` is what pj_load_class gave. */
static void note_class(pj_findings *findings, const pj_loader *loader, const char *source,
                       const char *class_name, pj_class_state state, const char *cause) {
    pj_problem *problem =
        add_problem(findings, state == PJ_CLASS_ABSENT ? PJ_MISSING_CLASS : PJ_UNLOADABLE_CLASS,
                    source, class_name);
    pj_text message = {0};
    if (state == PJ_CLASS_ABSENT) {
        pj_text_format(&message, "class %s is not on the class path", problem->class_name);
        problem->candidate = as_nested_class(loader, class_name);
    } else {
        pj_text_format(&message, "class %s cannot be loaded: %s", problem->class_name, cause);
    }
    if (problem->candidate != NULL) {
        pj_text_format(&message, "; %s is", problem->candidate);
    }
    problem->message = pj_string(&message);
}

jclass pj_load_listed_class(pj_findings *findings, const pj_loader *loader, const char *source,
                            const char *class_name, bool is_required) {
    jclass klass;
    pj_text cause = {0};
    pj_class_state state = pj_load_class(loader, class_name, &klass, &cause);
    if (state == PJ_CLASS_BROKEN || (state != PJ_CLASS_PREPARED && is_required)) {
        note_class(findings, loader, source, class_name, state, pj_string(&cause));
    }
    pj_text_free(&cause);
    return klass;
}

void pj_note_member(pj_findings *findings, const char *source, const char *class_name,
                    const pj_suggestion *missing) {
    pj_problem *problem = add_problem(
        findings, missing->is_method ? PJ_MISSING_METHOD : PJ_MISSING_FIELD, source, class_name);
    pj_text member = {0};
    pj_text message = {0};
    pj_text_add_wanted(&member, missing);
    pj_text_add(&message, problem->class_name);
    pj_text_add_missing(&message, missing);
    problem->member = pj_string(&member);
    problem->message = pj_string(&message);
    problem->candidate = missing->nearest.length == 0 ? NULL : pj_copy(missing->nearest.data);
}

static const char *severity(const pj_problem *problem) {
    return problem->is_error ? "error" : "warning";
}

void pj_text_add_problems(pj_text *text, const pj_findings *findings) {
    for (size_t i = 0; i < findings->count; i++) {
        const pj_problem *problem = &findings->problems[i];
        if (problem->source != NULL) {
            pj_text_format(text, "%s: ", problem->source);
        }
        pj_text_format(text, "%s: %s\n", severity(problem), problem->message);
    }
}

static void add_count(pj_text *text, size_t count, const char *noun, const char *plural_ending,
                      const char *after) {
    pj_text_format(text, "%zu %s%s%s", count, noun, count == 1 ? "" : plural_ending, after);
}

void pj_text_add_summary(pj_text *text, const pj_findings *findings) {
    pj_text_add(text, "Found ");
    const pj_found_natives *natives = &findings->natives;
    if (findings->classes > 0 || !natives->are_checked) {
        add_count(text, findings->classes, "class", "es", " and ");
        add_count(text, findings->members, "member", "s", "; ");
    }
    if (natives->are_checked) {
        add_count(text, natives->exported + natives->registered + natives->unverified.count,
                  "native method", "s", "");
        pj_text_format(text, " (%zu exported, %zu registered, %zu unverified); ", natives->exported,
                       natives->registered, natives->unverified.count);
    }
    if (findings->skipped > 0) {
        add_count(text, findings->skipped, "class", "es", " skipped by a condition; ");
    }
    add_count(text, findings->errors, "error", "s", ", ");
    add_count(text, findings->count - findings->errors, "warning", "s", "\n");
}

static void put_string(json_object *parent, const char *key, const char *string) {
    if (string != NULL) {
        pj_json_put(parent, key, json_object_new_string(string));
    }
}

static void put_strings(json_object *parent, const char *key, const pj_strings *strings) {
    json_object *array = pj_json_put(parent, key, json_object_new_array());
    for (size_t i = 0; i < strings->count; i++) {
        put_string(array, NULL, strings->items[i]);
    }
}

static void put_count(json_object *parent, const char *key, size_t count) {
    pj_json_put(parent, key, json_object_new_int64((int64_t)count));
}

void pj_text_add_findings_json(pj_text *text, const pj_findings *findings) {
    unsigned failures = pj_json_failures();
    json_object *root = json_object_new_object();
    pj_json_put(root, "ok", json_object_new_boolean(findings->errors == 0));
    put_count(root, "classes", findings->classes);
    put_count(root, "members", findings->members);
    put_count(root, "skipped", findings->skipped);
    if (findings->natives.are_checked) {
        json_object *natives = pj_json_put(root, "natives", json_object_new_object());
        put_count(natives, "exported", findings->natives.exported);
        put_count(natives, "registered", findings->natives.registered);
        put_strings(natives, "unverified", &findings->natives.unverified);
    }
    put_strings(root, "sources", &findings->sources);
    json_object *problems = pj_json_put(root, "problems", json_object_new_array());
    for (size_t i = 0; i < findings->count; i++) {
        const pj_problem *problem = &findings->problems[i];
        json_object *object = pj_json_put(problems, NULL, json_object_new_object());
        put_string(object, "severity", severity(problem));
        put_string(object, "kind", KIND_NAMES[problem->kind]);
        put_string(object, "source", problem->source);
        put_string(object, "class", problem->class_name);
        put_string(object, "member", problem->member);
        put_string(object, "candidate", problem->candidate);
        put_string(object, "message", problem->message);
    }
    pj_need_memory(pj_json_failures() == failures && pj_text_add_json(text, root));
    json_object_put(root);
}
