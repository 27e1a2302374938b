#include "lookup_stats.h"

#include "cache/cache.h"
#include "functions/lookups.h"
#include "members/declared.h"
#include "origin.h"
#include "recording.h"
#include "support/utf8.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <uthash.h>

enum {
    MOST_ROWS = 1 << 16,
    /* Those of an unloaded caller last until the class that it asked about is unloaded. */
    MOST_CALL_SITES = 1 << 18,
    RANKED = 50,
    TIMED_CALLS = 8,
    /* A look-up is timed when it is served for the 1st, 2nd, 4th time and so on, up to this. */
    LAST_TIMED = 1 << 16,
    LOCAL_REFERENCES = 8
};

typedef struct {
    UT_hash_handle hh;
    _Atomic(uint64_t) served;
    _Atomic(uint64_t) passed_on;
    _Atomic(uint64_t) failed;
    /* The least that was measured, or 0. */
    atomic_uint vm_nanoseconds;
    atomic_uint cache_nanoseconds;
    /* Its key: the look-up and its origin, as the report shows them. Owned. */
    char *label;
} lookup_row;

/* Set before the first look-up is observed. */
static jvmtiEnv *jvmti;

/* Guards the rows. Never held across a call into the VM. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static lookup_row *rows;
/* For what is past the most rows, and for what is not the application's. */
static lookup_row others;
static lookup_row ignored;

static void add_lookup(pj_text *label, const pj_lookup *lookup) {
    static const char *const FUNCTIONS[PJ_LOOKUP_FUNCTIONS] = {
        "GetFieldID", "GetStaticFieldID", "GetMethodID", "GetStaticMethodID", "FindClass"};
    pj_text_format(label, "%s ", FUNCTIONS[lookup->function]);
    if (lookup->function == PJ_FIND_CLASS) {
        pj_text_add_printable(label, lookup->name);
        return;
    }
    pj_text owner = {0};
    pj_text_add_printable(label,
                          pj_text_add_jni_name(&owner, jvmti, lookup->klass) ? owner.data : "?");
    pj_text_free(&owner);
    pj_text_add(label, " ");
    pj_text_add_printable(label, lookup->name);
    pj_text_add(label, " ");
    pj_text_add_printable(label, lookup->descriptor);
}

static lookup_row *intern(const pj_text *label) {
    lookup_row *row;
    pthread_mutex_lock(&lock);
    HASH_FIND(hh, rows, label->data, (unsigned)label->length, row);
    if (row == NULL && HASH_COUNT(rows) < MOST_ROWS) {
        row = calloc(1, sizeof *row + label->length + 1);
        if (row != NULL) {
            row->label = memcpy(row + 1, label->data, label->length);
            HASH_ADD_KEYPTR(hh, rows, row->label, (unsigned)label->length, row);
            if (row->hh.tbl == NULL) {
                free(row);
                row = NULL;
            }
        }
    }
    pthread_mutex_unlock(&lock);
    return row == NULL ? &others : row;
}

/* A failure here is none of the application's, so it leaves pending only what was. */
static bool push_frame(JNIEnv *env) {
    bool was_pending = (*env)->ExceptionCheck(env);
    if ((*env)->PushLocalFrame(env, LOCAL_REFERENCES) == JNI_OK) {
        return true;
    }
    if (!was_pending) {
        (*env)->ExceptionClear(env);
    }
    pj_record_gap();
    return false;
}

/* An exception may be pending. */
static lookup_row *name_and_record(JNIEnv *env, const pj_lookup *lookup, void *answer,
                                   const void *from) {
    if (!push_frame(env)) {
        return &others;
    }
    lookup_row *row = &ignored;
    pj_text label = {0};
    add_lookup(&label, lookup);
    pj_text_add(&label, "  from ");
    if (pj_text_add_origin(&label, from)) {
        row = label.failed ? &others : intern(&label);
        if (answer != NULL) {
            pj_record_lookup(env, lookup, answer);
        }
    }
    pj_text_free(&label);
    (*env)->PopLocalFrame(env, NULL);
    return row;
}

static lookup_row *row_of(JNIEnv *env, const pj_lookup *lookup, void *answer, const void *from) {
    pj_caller caller = answer != NULL ? pj_caller_of(env) : PJ_CALLER_UNKNOWN;
    if (caller == PJ_CALLER_UNKNOWN) {
        return name_and_record(env, lookup, answer, from);
    }
    /* Should two sites ever share these 64 bits, a count is wrong, but no answer. */
    jclass klass = lookup->function == PJ_FIND_CLASS ? answer : lookup->klass;
    uint64_t site = pj_mix(pj_mix(pj_mix(pj_mix(0, lookup->function), (uintptr_t)from), caller),
                           pj_klass_of(env, klass));
    pj_key key = {site, lookup->name, lookup->descriptor, PJ_KEY_CALL_SITE};
    lookup_row *row = pj_map_get(env, key, false);
    if (row == NULL) {
        row = name_and_record(env, lookup, answer, from);
        if (pj_map_count(PJ_KEY_CALL_SITE) < MOST_CALL_SITES) {
            pj_cache_put(env, klass, key, row);
        }
    }
    return row;
}

/* Only for a look-up that was served: repeating it has no effect. 0 if memory ran out. */
static unsigned nanoseconds_of(void *ask(JNIEnv *, const pj_lookup *), JNIEnv *env,
                               const pj_lookup *lookup) {
    void *answers[TIMED_CALLS];
    size_t count = 0;
    struct timespec start;
    struct timespec end;
    clock_gettime(CLOCK_MONOTONIC, &start);
    while (count < TIMED_CALLS && (answers[count] = ask(env, lookup)) != NULL) {
        count++;
    }
    clock_gettime(CLOCK_MONOTONIC, &end);
    for (size_t i = 0; lookup->function == PJ_FIND_CLASS && i < count; i++) {
        (*env)->DeleteLocalRef(env, answers[i]);
    }
    if (count < TIMED_CALLS) {
        /* The application's own look-up succeeded. */
        (*env)->ExceptionClear(env);
        return 0;
    }
    return (unsigned)(((end.tv_sec - start.tv_sec) * 1000000000 + end.tv_nsec - start.tv_nsec) /
                      TIMED_CALLS);
}

/* A race may keep the larger of two measurements. */
static void keep_least(atomic_uint *least, unsigned measured) {
    if (measured != 0 && (*least == 0 || measured < *least)) {
        *least = measured;
    }
}

static void observe(JNIEnv *env, const pj_lookup *lookup, void *answer, bool was_served,
                    const void *from) {
    lookup_row *row = row_of(env, lookup, answer, from);
    if (row == &ignored) {
        return;
    }
    if (!was_served) {
        atomic_fetch_add(answer != NULL ? &row->passed_on : &row->failed, 1);
        return;
    }
    uint64_t served = ++row->served;
    if (served <= LAST_TIMED && (served & (served - 1)) == 0 && !(*env)->ExceptionCheck(env)) {
        keep_least(&row->vm_nanoseconds, nanoseconds_of(pj_lookup_in_vm, env, lookup));
        keep_least(&row->cache_nanoseconds, nanoseconds_of(pj_lookup_in_cache, env, lookup));
    }
}

void pj_lookup_stats_start(jvmtiEnv *environment) {
    if (pj_recording_has_started()) {
        return;
    }
    jvmti = environment;
    if (!pj_lookups_install(jvmti)) {
        fputs("prejni: warning: JVMTI did not replace the JNI functions; no look-up is seen\n",
              stderr);
        return;
    }
    pj_origin_start(jvmti);
    pj_recording_start(jvmti);
    pj_lookups_observe(observe);
}

/* A row at one moment: threads go on counting while the report is written. */
typedef struct {
    uint64_t calls;
    uint64_t served;
    uint64_t failed;
    uint64_t saved_nanoseconds;
    const char *label;
} snapshot;

static snapshot read_row(lookup_row *row, snapshot *total) {
    snapshot now = {.served = row->served, .failed = row->failed, .label = row->label};
    unsigned slow = row->vm_nanoseconds;
    unsigned fast = row->cache_nanoseconds;
    now.calls = now.served + now.failed + row->passed_on;
    now.saved_nanoseconds = slow > fast ? now.served * (slow - fast) : 0;
    total->calls += now.calls;
    total->served += now.served;
    total->failed += now.failed;
    total->saved_nanoseconds += now.saved_nanoseconds;
    return now;
}

static bool ranks_before(const snapshot *a, const snapshot *b) {
    return a->calls != b->calls ? a->calls > b->calls : strcmp(a->label, b->label) < 0;
}

/* Without %f, which follows the locale that the JVM sets. */
static void add_milliseconds(pj_text *text, int width, uint64_t nanoseconds) {
    pj_text_format(text, "%*" PRIu64 ".%03" PRIu64 " ms", width, nanoseconds / 1000000,
                   nanoseconds / 1000 % 1000);
}

void pj_text_add_ranking(pj_text *text) {
    snapshot top[RANKED + 1];
    size_t ranked = 0;
    snapshot total = {0};
    read_row(&others, &total);
    pthread_mutex_lock(&lock);
    size_t count = HASH_COUNT(rows);
    for (lookup_row *row = rows; row != NULL; row = row->hh.next) {
        snapshot now = read_row(row, &total);
        size_t place = ranked;
        for (; place > 0 && ranks_before(&now, &top[place - 1]); place--) {
            top[place] = top[place - 1];
        }
        top[place] = now;
        ranked += ranked < RANKED;
    }
    pthread_mutex_unlock(&lock);

    pj_text_format(text, "look-ups:     %" PRIu64 " made, %" PRIu64 " served, %" PRIu64 " failed; ",
                   total.calls, total.served, total.failed);
    add_milliseconds(text, 0, total.saved_nanoseconds);
    pj_text_add(text, " saved\n");
    if (ranked > 0) {
        pj_text_format(text, "\n  %11s  %11s  %7s  %13s  look-up\n", "calls", "served", "failed",
                       "saved");
    }
    for (const snapshot *each = top; each < top + ranked; each++) {
        pj_text_format(text, "  %11" PRIu64 "  %11" PRIu64 "  %7" PRIu64 "  ", each->calls,
                       each->served, each->failed);
        add_milliseconds(text, 6, each->saved_nanoseconds);
        pj_text_format(text, "  %s\n", each->label);
    }
    if (count > ranked) {
        pj_text_format(text, "  and %zu that are no more frequent\n", count - ranked);
    }
}
