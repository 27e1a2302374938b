#include "lookup_stats.h"

#include "cache/cache.h"
#include "functions/lookups.h"
#include "members/declared.h"
#include "origin.h"
#include "profile.h"
#include "recording.h"
#include "support/utf8.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <uthash.h>

enum {
    MOST_ROWS = 1 << 16,
    /* Those of an unloaded caller last until the class that it asked about is unloaded. */
    MOST_CALL_SITES = 1 << 18,
    RANKED = 50,
    LOCAL_REFERENCES = 8
};

typedef struct {
    UT_hash_handle hh;
    _Atomic(uint64_t) served;
    _Atomic(uint64_t) passed_on;
    _Atomic(uint64_t) failed;
    /* The profile's, of the latest call that it counted; or NULL. */
    _Atomic(const pj_timing *) timing;
    /* Its key: the look-up, a terminator, and its origin, as the report shows them. Owned. */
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
    pj_text_format(label, "%s ", pj_slot_name(pj_lookup_slot(lookup->function)));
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
    pj_text_append(&label, "", 1);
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

static void *observe(JNIEnv *env, const pj_lookup *lookup, const void *from) {
    bool was_served;
    const pj_timing *timing;
    void *answer = pj_profile_look_up(env, lookup, from, &was_served, &timing);
    lookup_row *row = row_of(env, lookup, answer, from);
    if (row != &ignored) {
        atomic_fetch_add(was_served       ? &row->served
                         : answer != NULL ? &row->passed_on
                                          : &row->failed,
                         1);
        atomic_store_explicit(&row->timing, timing, memory_order_release);
    }
    return answer;
}

void pj_lookup_stats_start(jvmtiEnv *environment) {
    if (pj_recording_has_started()) {
        return;
    }
    jvmti = environment;
    pj_origin_start(jvmti);
    if (!pj_lookups_install(jvmti)) {
        fputs("prejni: warning: JVMTI did not replace the JNI functions; no look-up is seen\n",
              stderr);
        return;
    }
    pj_recording_start(jvmti);
    pj_lookups_observe(observe);
}

/* A row at one moment: threads go on counting while the report is written. */
typedef struct {
    uint64_t calls;
    uint64_t served;
    uint64_t failed;
    int64_t saved_nanoseconds;
    const char *label;
} snapshot;

static snapshot read_row(lookup_row *row, snapshot *total) {
    snapshot now = {.served = row->served, .failed = row->failed, .label = row->label};
    const pj_timing *timing = row->timing;
    now.calls = now.served + now.failed + row->passed_on;
    now.saved_nanoseconds =
        timing == NULL ? 0 : (int64_t)((double)now.served * pj_mean_saving(timing));
    total->calls += now.calls;
    total->served += now.served;
    total->failed += now.failed;
    total->saved_nanoseconds += now.saved_nanoseconds;
    return now;
}

static const char *origin_of(const snapshot *row) {
    return row->label + strlen(row->label) + 1;
}

static bool ranks_before(const snapshot *a, const snapshot *b) {
    int order = strcmp(a->label, b->label);
    order = order != 0 ? order : strcmp(origin_of(a), origin_of(b));
    return a->calls != b->calls ? a->calls > b->calls : order < 0;
}

static void put_counts(json_object *object, const snapshot *row) {
    pj_json_put(object, "calls", json_object_new_int64((int64_t)row->calls));
    pj_json_put(object, "served", json_object_new_int64((int64_t)row->served));
    pj_json_put(object, "failed", json_object_new_int64((int64_t)row->failed));
    pj_json_put(object, "savedNanos", json_object_new_int64(row->saved_nanoseconds));
}

void pj_json_put_lookups(json_object *lookups) {
    snapshot top[RANKED + 1];
    size_t ranked = 0;
    snapshot total = {0};
    read_row(&others, &total);
    pthread_mutex_lock(&lock);
    size_t count = 0;
    for (lookup_row *row = rows; row != NULL; row = row->hh.next) {
        snapshot now = read_row(row, &total);
        /* A library that looks a member up as it loads, and keeps the ID, has nothing to gain. */
        if (now.calls == 1 && now.failed == 0) {
            continue;
        }
        count++;
        size_t place = ranked;
        for (; place > 0 && ranks_before(&now, &top[place - 1]); place--) {
            top[place] = top[place - 1];
        }
        top[place] = now;
        ranked += ranked < RANKED;
    }
    pthread_mutex_unlock(&lock);

    put_counts(lookups, &total);
    json_object *array = pj_json_put(lookups, "mostFrequent", json_object_new_array());
    for (const snapshot *each = top; each < top + ranked; each++) {
        json_object *object = pj_json_put(array, NULL, json_object_new_object());
        pj_json_put(object, "name", json_object_new_string(each->label));
        pj_json_put(object, "from", json_object_new_string(origin_of(each)));
        put_counts(object, each);
    }
    pj_json_put(lookups, "unlisted", json_object_new_int64((int64_t)(count - ranked)));
}
