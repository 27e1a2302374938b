#include "preload.h"

#include "cache/members.h"
#include "hotspot/field_table.h"
#include "hotspot/klass.h"
#include "members/resolver.h"
#include "support/utf8.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    SPARE_REFERENCES = 16
};

/* Under `strict`, a miss that has a condition counts once the condition's class is prepared. */
typedef struct {
    bool reached;
    /* The first miss that waits for it. */
    pj_text waiting;
} condition_state;

/* A manifest in force. Never freed. */
typedef struct active_manifest {
    const pj_manifest *manifest;
    bool strict;
    /* Under `strict`, indexed by pj_condition.index. */
    condition_state *conditions;
    const struct active_manifest *next;
} active_manifest;

static _Atomic(const active_manifest *) active_manifests;

/* Guards every condition_state. Never held across a call into the VM. */
static pthread_mutex_t conditions_lock = PTHREAD_MUTEX_INITIALIZER;

/* One class being resolved. */
typedef struct {
    jvmtiEnv *jvmti;
    JNIEnv *env;
    jclass klass;
    const active_manifest *current;
    const char *class_name;
    /* Whole lines. */
    pj_text fatal;
} resolution;

/* Runs no shutdown hook and no atexit handler: either may wait for the class being prepared. */
static _Noreturn void end_jvm(const pj_text *lines) {
    fputs(lines->failed ? "prejni: strict: out of memory\n" : pj_text_string(lines), stderr);
    fflush(stderr);
    _exit(EXIT_FAILURE);
}

/* Tables still get their members on demand, so only `strict` loses anything but speed. */
static void warn_if_strict(jvmtiEnv *jvmti) {
    bool is_strict = false;
    for (const active_manifest *each = active_manifests; each != NULL; each = each->next) {
        is_strict |= each->strict;
    }
    jvmtiPhase phase = JVMTI_PHASE_LIVE;
    (*jvmti)->GetPhase(jvmti, &phase);
    if (is_strict && phase != JVMTI_PHASE_DEAD) {
        fputs("prejni: warning: strict: out of memory; a class may go unchecked\n", stderr);
    }
}

static void add_miss(pj_text *text, const char *prefix, const char *class_name,
                     const pj_listed *listed, const pj_suggestion *suggestion) {
    pj_text_add(text, prefix);
    pj_text_add_dotted(text, class_name);
    pj_text_add_missing(text, suggestion);
    pj_text_add(text, " (listed in ");
    pj_text_add_printable(text, listed->source->path);
    if (listed->condition != NULL) {
        pj_text_add(text, " for ");
        pj_text_add_dotted(text, listed->condition->name);
    }
    pj_text_add(text, ")\n");
}

static void on_missing(void *context, const pj_listed *listed, const pj_suggestion *suggestion) {
    resolution *result = context;
    pj_text line = {0};
    add_miss(&line, "", result->class_name, listed, suggestion);
    if (!line.failed) {
        pj_members_add_missing(result->env, result->klass, line.data);
    }
    pj_text_free(&line);
    if (!result->current->strict) {
        return;
    }
    pthread_mutex_lock(&conditions_lock);
    condition_state *state =
        listed->condition == NULL ? NULL : &result->current->conditions[listed->condition->index];
    if (state == NULL || state->reached) {
        add_miss(&result->fatal, "prejni: strict: ", result->class_name, listed, suggestion);
    } else if (state->waiting.length == 0) {
        add_miss(&state->waiting, "prejni: strict: ", result->class_name, listed, suggestion);
    }
    pthread_mutex_unlock(&conditions_lock);
}

static void on_found(void *context, const pj_declared *declared) {
    const resolution *result = context;
    const pj_member member = pj_member_of(declared);
    pj_members_add(result->jvmti, result->env, declared, member.offset, PJ_AHEAD);
}

static void mark_reached(condition_state *state) {
    pthread_mutex_lock(&conditions_lock);
    state->reached = true;
    if (state->waiting.length > 0 || state->waiting.failed) {
        end_jvm(&state->waiting);
    }
    pthread_mutex_unlock(&conditions_lock);
}

static void resolve(const char *name, size_t length, resolution *result) {
    const active_manifest *current = result->current;
    const pj_condition *condition =
        current->strict ? pj_manifest_condition(current->manifest, name, length) : NULL;
    if (condition != NULL) {
        mark_reached(&current->conditions[condition->index]);
    }
    const pj_entry *entry = pj_manifest_entry(current->manifest, name, length);
    if (entry == NULL) {
        return;
    }
    /* Nearly every manifest lists some class of the JDK's that is always loaded. */
    if (!pj_klass_is_readable() || !pj_klass_is_boot(pj_klass_of(result->env, result->klass))) {
        pj_entry_mark_used(entry);
    }
    result->class_name = entry->name;
    const pj_resolver_sink sink = {on_found, on_missing, result, pj_read_field_table, false};
    if (!pj_resolve_entry(result->jvmti, result->env, result->klass, entry, &sink)) {
        warn_if_strict(result->jvmti);
    }
}

void JNICALL pj_preload_on_prepare(jvmtiEnv *jvmti, JNIEnv *env, jthread thread, jclass klass) {
    (void)thread;
    char *signature;
    if ((*jvmti)->GetClassSignature(jvmti, klass, &signature, NULL) != JVMTI_ERROR_NONE) {
        warn_if_strict(jvmti);
        return;
    }
    /* Arrays and primitives are never prepared, so it reads "Lname;". */
    const char *name = signature + 1;
    size_t length = strlen(name) - 1;
    resolution result = {.jvmti = jvmti, .env = env, .klass = klass};
    for (result.current = active_manifests; result.current != NULL;
         result.current = result.current->next) {
        resolve(name, length, &result);
    }
    (*jvmti)->Deallocate(jvmti, (unsigned char *)signature);
    if (result.fatal.length > 0 || result.fatal.failed) {
        end_jvm(&result.fatal);
    }
}

static void resolve_loaded(jvmtiEnv *jvmti, JNIEnv *env) {
    if ((*env)->PushLocalFrame(env, SPARE_REFERENCES) != JNI_OK) {
        (*env)->ExceptionClear(env);
        warn_if_strict(jvmti);
        return;
    }
    jint count = 0;
    jclass *loaded = NULL;
    if ((*jvmti)->GetLoadedClasses(jvmti, &count, &loaded) != JVMTI_ERROR_NONE) {
        warn_if_strict(jvmti);
    }
    /* JVMTI has made the references; this only tells -Xcheck:jni to expect them. */
    if ((*env)->EnsureLocalCapacity(env, count + SPARE_REFERENCES) != JNI_OK) {
        (*env)->ExceptionClear(env);
    }
    for (jint i = 0; i < count; i++) {
        jint status;
        if ((*jvmti)->GetClassStatus(jvmti, loaded[i], &status) != JVMTI_ERROR_NONE) {
            warn_if_strict(jvmti);
        } else if ((status & JVMTI_CLASS_STATUS_PREPARED) != 0) {
            pj_preload_on_prepare(jvmti, env, NULL, loaded[i]);
        }
    }
    (*jvmti)->Deallocate(jvmti, (unsigned char *)loaded);
    (*env)->PopLocalFrame(env, NULL);
}

void pj_preload_add(const pj_manifest *manifest, bool strict) {
    if (manifest->entries == NULL) {
        return;
    }
    size_t conditions = strict ? HASH_COUNT(manifest->conditions) : 0;
    active_manifest *added = calloc(1, sizeof *added + conditions * sizeof(condition_state));
    if (added != NULL) {
        *added =
            (active_manifest){manifest, strict, (condition_state *)(added + 1), active_manifests};
        active_manifests = added;
    } else if (strict) {
        end_jvm(&(pj_text){.failed = true});
    }
}

void pj_preload_catch_up(jvmtiEnv *jvmti, JNIEnv *env) {
    /* In this order no class is missed. One that comes twice is stored once. */
    if ((*jvmti)->SetEventNotificationMode(jvmti, JVMTI_ENABLE, JVMTI_EVENT_CLASS_PREPARE, NULL) !=
        JVMTI_ERROR_NONE) {
        warn_if_strict(jvmti);
    }
    resolve_loaded(jvmti, env);
}
