#include "report.h"

#include "cache/map.h"
#include "functions/lookups.h"
#include "lookup_stats.h"
#include "manifest/disk.h"
#include "member_list.h"
#include "support/utf8.h"

#include <errno.h>
#include <prejni/version.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

static _Atomic(jvmtiEnv *) jvmti;

/* Guards `sources`, and the output: a dump and the VM's death may come together. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pj_text sources;

static void add_sources(const char *label, const pj_manifest *manifest) {
    for (const pj_source *source = manifest->sources; source != NULL; source = source->next) {
        pj_text_add(&sources, label);
        pj_text_add_printable(&sources, source->path);
        pj_text_add(&sources, "\n");
    }
}

void pj_report_add_manifests(jvmtiEnv *environment, const pj_manifest *named,
                             const pj_manifest *found) {
    jvmti = environment;
    pthread_mutex_lock(&lock);
    add_sources("manifest:     ", named);
    add_sources("found:        ", found);
    pthread_mutex_unlock(&lock);
}

static void add_part(pj_text *report, const pj_text *part) {
    pj_text_add(report, part->failed ? "out of memory\n" : pj_text_string(part));
}

static void compose(pj_text *report, JNIEnv *env, const char *refusal) {
    pj_text_add(report, "prejni " PREJNI_VERSION " report\n");
    pj_text_format(report, "field access: %s%s\n",
                   refusal == NULL ? "direct" : "JNI: ", refusal == NULL ? "" : refusal);
    const char *cache_refusal = pj_lookups_refusal();
    if (cache_refusal == NULL) {
        pj_text_format(report, "cache:        %zu entries\n", pj_map_count(PJ_KEY_KINDS));
    } else {
        pj_text_format(report, "cache:        off: %s\n", cache_refusal);
    }
    pthread_mutex_lock(&lock);
    add_part(report, &sources);
    pthread_mutex_unlock(&lock);
    pj_text members = {0};
    pj_text_add_members(report, &members, jvmti, env, refusal == NULL);
    pj_text_add_ranking(report);
    add_part(report, &members);
    pj_text_free(&members);
}

static void write_file(const char *path, const char *content) {
    FILE *file = pj_file_open_output(path);
    bool written = file != NULL && fputs(content, file) != EOF;
    if ((file != NULL && fclose(file) != 0) || !written) {
        fprintf(stderr, "prejni: %s: the report cannot be written: %s\n", path, strerror(errno));
    }
}

void pj_report_write(JNIEnv *env, const char *path, const char *refusal) {
    pj_text report = {0};
    compose(&report, env, refusal);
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
