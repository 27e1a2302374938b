#include "report.h"

#include "cache/map.h"
#include "functions/direct.h"
#include "functions/lookups.h"
#include "lookup_stats.h"
#include "manifest/disk.h"
#include "member_list.h"
#include "profile_summary.h"
#include "report_text.h"
#include "support/utf8.h"

#include <errno.h>
#include <prejni/version.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <utlist.h>

static _Atomic(jvmtiEnv *) jvmti;

/* The manifests of one load. Never freed. */
typedef struct load_manifests {
    const pj_manifest *named;
    const pj_manifest *found;
    struct load_manifests *next;
} load_manifests;

/* Guards `loads`, and the output: a dump and the VM's death may come together. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static load_manifests *loads;

void pj_report_add_manifests(jvmtiEnv *environment, const pj_manifest *named,
                             const pj_manifest *found) {
    jvmti = environment;
    if (named->sources == NULL && found->sources == NULL) {
        return;
    }
    load_manifests *added = malloc(sizeof *added);
    if (added != NULL) {
        *added = (load_manifests){named, found, NULL};
        pthread_mutex_lock(&lock);
        LL_APPEND(loads, added);
        pthread_mutex_unlock(&lock);
    }
}

/* Returns how many it left out. */
static int put_used_sources(json_object *paths, const pj_manifest *manifest) {
    int unused = 0;
    for (const pj_source *source = manifest->sources; source != NULL; source = source->next) {
        if (source->is_used) {
            pj_text path = {0};
            pj_text_add_printable(&path, source->path);
            pj_json_put(paths, NULL, pj_json_string(&path));
            pj_text_free(&path);
        } else {
            unused++;
        }
    }
    return unused;
}

static void put_manifests(json_object *manifests) {
    json_object *named = pj_json_put(manifests, "named", json_object_new_array());
    json_object *found = pj_json_put(manifests, "found", json_object_new_array());
    int unused = 0;
    pthread_mutex_lock(&lock);
    for (const load_manifests *load = loads; load != NULL; load = load->next) {
        unused += put_used_sources(named, load->named) + put_used_sources(found, load->found);
    }
    pthread_mutex_unlock(&lock);
    pj_json_put(manifests, "unused", json_object_new_int(unused));
}

static void put_refusal(json_object *why_not, const char *key, const char *refusal) {
    pj_json_put(why_not, key, refusal == NULL ? NULL : json_object_new_string(refusal));
}

static const char *calls_refusal(void) {
    return pj_direct_functions() == NULL ? "the JNI functions could not be replaced"
                                         : pj_direct_calls_refusal();
}

static void put_all(json_object *report, JNIEnv *env, const char *refusal) {
    pj_json_put(report, "version", json_object_new_string(PREJNI_VERSION));
    json_object *why_not = pj_json_put(report, "whyNot", json_object_new_object());
    put_refusal(why_not, "directAccess", refusal);
    put_refusal(why_not, "directCalls", refusal != NULL ? refusal : calls_refusal());
    put_refusal(why_not, "cache", pj_lookups_refusal());
    pj_json_put(report, "cacheEntries", json_object_new_int64((int64_t)pj_map_count(PJ_KEY_KINDS)));
    pj_json_put_profile(report, env);
    pj_json_put_lookups(pj_json_put(report, "lookups", json_object_new_object()));
    put_manifests(pj_json_put(report, "manifests", json_object_new_object()));
}

static void add_as_text(pj_text *text, json_object *report, JNIEnv *env, bool is_direct) {
    pj_text_add_report_head(text, report);
    pj_text members = {0};
    pj_text_add_members(text, &members, jvmti, env, is_direct);
    pj_text_add_report_tables(text, report);
    pj_text_add(text, members.failed ? "out of memory\n" : pj_text_string(&members));
    pj_text_free(&members);
}

static void compose(pj_text *text, JNIEnv *env, bool is_json, const char *refusal) {
    unsigned failures = pj_json_failures();
    json_object *report = json_object_new_object();
    put_all(report, env, refusal);
    if (pj_json_failures() != failures) {
        text->failed = true;
    } else if (is_json) {
        text->failed = !pj_text_add_json(text, report);
    } else {
        add_as_text(text, report, env, refusal == NULL);
    }
    json_object_put(report);
}

static void write_file(const char *path, const char *content) {
    FILE *file = pj_file_open_output(path);
    bool written = file != NULL && fputs(content, file) != EOF;
    if ((file != NULL && fclose(file) != 0) || !written) {
        fprintf(stderr, "prejni: %s: the report cannot be written: %s\n", path, strerror(errno));
    }
}

void pj_report_write(JNIEnv *env, const char *path, bool is_json, const char *refusal) {
    pj_text report = {0};
    compose(&report, env, is_json, refusal);
    const char *content = report.failed ? "prejni: out of memory\n" : pj_text_string(&report);
    pthread_mutex_lock(&lock);
    if (path == NULL) {
        fputs(content, stderr);
    } else {
        write_file(path, content);
    }
    pthread_mutex_unlock(&lock);
    pj_text_free(&report);
}
