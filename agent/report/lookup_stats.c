#include "lookup_stats.h"

#include "cache/cache.h"
#include "origin.h"
#include "recording.h"
#include "support/utf8.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>
#include <uthash.h>

enum {
    MOST_TALLIES = 1 << 16,
    RANKED = 50,
    /* A look-up is timed when it is served for the 1st, 2nd, 4th time and so on, up to this. */
    LAST_TIMED = 1 << 16,
    LOCAL_REFERENCES = 8
};

struct pj_tally {
    UT_hash_handle hh;
    _Atomic(uint64_t) served;
    _Atomic(uint64_t) passed_on;
    _Atomic(uint64_t) failed;
    /* The least that was measured, or 0. */
    atomic_uint vm_nanoseconds;
    atomic_uint cache_nanoseconds;
    /* Its key: the look-up and its origin, as the report shows them. Owned. */
    char *words;
};

static jvmtiEnv *jvmti;
static const jniNativeInterface *jni;
static bool keeps_sites;

/* Guards the table. Never held across a call into the VM. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pj_tally *tallies;
/* For what the table has no room for, and for what is not the application's. */
static pj_tally others;
static pj_tally ignored;

void pj_census_start(jvmtiEnv *environment, const jniNativeInterface *functions, bool has_table) {
    jvmti = environment;
    jni = functions;
    keeps_sites = has_table;
    pj_origin_start(jvmti);
    pj_recording_start(jvmti);
}

static void add_lookup(pj_text *words, const pj_lookup *lookup) {
    static const char *const FUNCTIONS[PJ_LOOKUP_FUNCTIONS] = {
        "GetFieldID", "GetStaticFieldID", "GetMethodID", "GetStaticMethodID", "FindClass"};
    pj_text_format(words, "%s ", FUNCTIONS[lookup->function]);
    if (lookup->function == PJ_FIND_CLASS) {
        pj_text_add_printable(words, lookup->name);
        return;
    }
    pj_text owner = {0};
    pj_text_add_printable(words, pj_text_add_name_of(&owner, lookup->klass) ? owner.data : "?");
    pj_text_free(&owner);
    pj_text_add(words, " ");
    pj_text_add_printable(words, lookup->name);
    pj_text_add(words, " ");
    pj_text_add_printable(words, lookup->descriptor);
}

static pj_tally *intern(const pj_text *words) {
    pj_tally *tally;
    pthread_mutex_lock(&lock);
    HASH_FIND(hh, tallies, words->data, (unsigned)words->length, tally);
    if (tally == NULL && HASH_COUNT(tallies) < MOST_TALLIES) {
        tally = calloc(1, sizeof *tally + words->length + 1);
        if (tally != NULL) {
            tally->words = memcpy(tally + 1, words->data, words->length);
            HASH_ADD_KEYPTR(hh, tallies, tally->words, (unsigned)words->length, tally);
            if (tally->hh.tbl == NULL) {
                free(tally);
                tally = NULL;
            }
        }
    }
    pthread_mutex_unlock(&lock);
    return tally == NULL ? &others : tally;
}

/* A failure here is none of the application's, so it leaves pending only what was. */
static bool push_frame(JNIEnv *env) {
    bool was_pending = jni->ExceptionCheck(env);
    if (jni->PushLocalFrame(env, LOCAL_REFERENCES) == JNI_OK) {
        return true;
    }
    if (!was_pending) {
        jni->ExceptionClear(env);
    }
    pj_record_gap();
    return false;
}

/* Of JNI, it calls only what is allowed with an exception pending. */
static pj_tally *name_and_record(JNIEnv *env, const pj_lookup *lookup, void *answer,
                                 const void *from) {
    if (!push_frame(env)) {
        return &others;
    }
    pj_tally *tally = &ignored;
    pj_text words = {0};
    add_lookup(&words, lookup);
    pj_text_add(&words, "  from ");
    if (pj_text_add_origin(&words, from)) {
        tally = words.failed ? &others : intern(&words);
        if (answer != NULL) {
            pj_record_lookup(lookup, answer);
        }
    }
    pj_text_free(&words);
    jni->PopLocalFrame(env, NULL);
    return tally;
}

pj_tally *pj_census_tally(JNIEnv *env, const pj_lookup *lookup, void *answer, const void *from) {
    pj_caller caller = keeps_sites && answer != NULL ? pj_caller_of(env) : PJ_CALLER_UNKNOWN;
    if (caller == PJ_CALLER_UNKNOWN) {
        return name_and_record(env, lookup, answer, from);
    }
    /* Should two sites ever share these 64 bits, a count is wrong, but no answer. */
    jclass klass = lookup->function == PJ_FIND_CLASS ? answer : lookup->klass;
    uint64_t site = pj_mix(pj_mix(pj_mix(pj_mix(0, lookup->function), (uintptr_t)from), caller),
                           pj_klass_of(env, klass));
    pj_key key = {site, lookup->name, lookup->descriptor, PJ_KEY_SITE};
    pj_tally *tally = pj_table_get(env, key);
    if (tally == NULL) {
        tally = name_and_record(env, lookup, answer, from);
        pj_cache_put(env, klass, key, tally);
    }
    return tally;
}

bool pj_tally_count(pj_tally *tally, bool succeeded, bool was_served) {
    if (tally == &ignored) {
        return false;
    }
    if (!was_served) {
        atomic_fetch_add(succeeded ? &tally->passed_on : &tally->failed, 1);
        return false;
    }
    uint64_t served = ++tally->served;
    return served <= LAST_TIMED && (served & (served - 1)) == 0;
}

/* A race may keep the larger of two measurements. */
static void keep_least(atomic_uint *least, unsigned measured) {
    if (measured != 0 && (*least == 0 || measured < *least)) {
        *least = measured;
    }
}

void pj_tally_time(pj_tally *tally, unsigned vm_nanoseconds, unsigned cache_nanoseconds) {
    keep_least(&tally->vm_nanoseconds, vm_nanoseconds);
    keep_least(&tally->cache_nanoseconds, cache_nanoseconds);
}

void pj_census_throw(JNIEnv *env, jclass klass, bool has_message, const void *from) {
    if (!push_frame(env)) {
        return;
    }
    pj_text origin = {0};
    if (pj_text_add_origin(&origin, from)) {
        pj_record_constructor(klass, has_message ? "(Ljava/lang/String;)V" : "()V");
    }
    pj_text_free(&origin);
    jni->PopLocalFrame(env, NULL);
}

/* A tally at one moment: threads go on counting while the report is written. */
typedef struct {
    uint64_t calls;
    uint64_t served;
    uint64_t failed;
    uint64_t saved_nanoseconds;
    const char *words;
} reading;

static reading read_tally(pj_tally *tally, reading *total) {
    reading now = {.served = tally->served, .failed = tally->failed, .words = tally->words};
    unsigned slow = tally->vm_nanoseconds;
    unsigned fast = tally->cache_nanoseconds;
    now.calls = now.served + now.failed + tally->passed_on;
    now.saved_nanoseconds = slow > fast ? now.served * (slow - fast) : 0;
    total->calls += now.calls;
    total->served += now.served;
    total->failed += now.failed;
    total->saved_nanoseconds += now.saved_nanoseconds;
    return now;
}

static bool ranks_before(const reading *a, const reading *b) {
    return a->calls != b->calls ? a->calls > b->calls : strcmp(a->words, b->words) < 0;
}

/* Without %f, which follows the locale that the JVM sets. */
static void add_milliseconds(pj_text *text, int width, uint64_t nanoseconds) {
    pj_text_format(text, "%*" PRIu64 ".%03" PRIu64 " ms", width, nanoseconds / 1000000,
                   nanoseconds / 1000 % 1000);
}

void pj_text_add_ranking(pj_text *text) {
    reading top[RANKED + 1];
    size_t ranked = 0;
    reading total = {0};
    read_tally(&others, &total);
    pthread_mutex_lock(&lock);
    size_t count = HASH_COUNT(tallies);
    for (pj_tally *tally = tallies; tally != NULL; tally = tally->hh.next) {
        reading now = read_tally(tally, &total);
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
    for (const reading *row = top; row < top + ranked; row++) {
        pj_text_format(text, "  %11" PRIu64 "  %11" PRIu64 "  %7" PRIu64 "  ", row->calls,
                       row->served, row->failed);
        add_milliseconds(text, 6, row->saved_nanoseconds);
        pj_text_format(text, "  %s\n", row->words);
    }
    if (count > ranked) {
        pj_text_format(text, "  and %zu that are no more frequent\n", count - ranked);
    }
}
