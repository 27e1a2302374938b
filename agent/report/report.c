#include "report.h"

#include "cache/handles.h"
#include "cache/map.h"
#include "functions/lookups.h"
#include "loads.h"
#include "manifest/disk.h"
#include "report/lookup_stats.h"
#include "support/utf8.h"

#include <classfile_constants.h>
#include <errno.h>
#include <inttypes.h>
#include <prejni/internal/encoding.h>
#include <pthread.h>
#include <string.h>

/* The columns after the handle. */
#define COLUMNS "  %6s  %-9s  %-15s  "

typedef struct {
    const char *refusal;
    pj_text rows;
    size_t classes;
    size_t ahead;
    size_t on_demand;
} tally;

static void add_class(void *context, const char *name, const char *missing) {
    tally *table = context;
    table->classes++;
    pj_text_add_dotted(&table->rows, name);
    pj_text_format(&table->rows, "\n%s", missing);
}

static void add_member(void *context, const char *name, const char *descriptor,
                       const pj_member *member) {
    tally *table = context;
    const char *obstacle = pj_member_obstacle(member, descriptor);
    uint64_t handle = member->handle;
    if (handle == 0) {
        handle =
            pj_member_handle(member, name, descriptor, obstacle == NULL && table->refusal == NULL);
    }
    char path[24] = "direct";
    if (table->refusal != NULL || (handle & PREJNI_DIRECT_BIT) == 0) {
        snprintf(path, sizeof path, "JNI (%s)", obstacle == NULL ? "this JVM" : obstacle);
    }
    char offset[16] = "-";
    if (member->offset != 0) {
        snprintf(offset, sizeof offset, "%" PRIu32, member->offset);
    }
    pj_text_format(&table->rows, "  0x%016" PRIx64 COLUMNS "%s", handle, offset,
                   member->ahead ? "ahead" : "on demand", path,
                   (member->modifiers & JVM_ACC_STATIC) != 0 ? "static " : "");
    pj_text_add_declaration(&table->rows, name, descriptor);
    pj_text_add(&table->rows, "\n");
    *(member->ahead ? &table->ahead : &table->on_demand) += 1;
}

static void add_sources(pj_text *report, const char *label, const pj_manifest *manifest) {
    for (const pj_source *source = manifest->sources; source != NULL; source = source->next) {
        pj_text_add(report, label);
        pj_text_add_printable(report, source->path);
        pj_text_add(report, "\n");
    }
}

static void add_cache(pj_text *report) {
    const char *refusal = pj_lookups_refusal();
    if (refusal == NULL) {
        pj_text_format(report, "cache:        %zu of %d entries\n", pj_table_count(),
                       PJ_TABLE_MOST_ENTRIES);
    } else {
        pj_text_format(report, "cache:        off: %s\n", refusal);
    }
}

static void compose(pj_text *report, JNIEnv *env, const char *refusal) {
    tally table = {.refusal = refusal};
    size_t unloaded = pj_registry_visit(env, &(pj_registry_visitor){add_class, add_member, &table});

    pj_text_add(report, "prejni " PREJNI_VERSION " report\n");
    pj_text_format(report, "field access: %s%s\n",
                   refusal == NULL ? "direct" : "JNI: ", refusal == NULL ? "" : refusal);
    add_cache(report);
    for (const pj_load *load = pj_latest_load(); load != NULL; load = load->earlier) {
        add_sources(report, "manifest:     ", &load->options.manifest);
        add_sources(report, "found:        ", &load->found);
    }
    pj_text_format(report, "classes:      %zu loaded, %zu unloaded\n", table.classes, unloaded);
    pj_text_format(report, "members:      %zu resolved ahead, %zu on demand\n", table.ahead,
                   table.on_demand);
    pj_text_add_ranking(report);
    if (table.classes > 0) {
        pj_text_format(report, "\n  %-18s" COLUMNS "member\n", "handle", "offset", "resolved",
                       "path");
        pj_text_add(report, table.rows.failed ? "out of memory\n" : pj_text_string(&table.rows));
    }
    pj_text_free(&table.rows);
}

static void write_file(const char *path, const char *content) {
    FILE *file = pj_file_open_output(path);
    bool written = file != NULL && fputs(content, file) != EOF;
    if ((file != NULL && fclose(file) != 0) || !written) {
        fprintf(stderr, "prejni: %s: the report cannot be written: %s\n", path, strerror(errno));
    }
}

void pj_report_write(JNIEnv *env, const char *path, const char *refusal) {
    /* A dump and the VM's death may come together. */
    static pthread_mutex_t writing = PTHREAD_MUTEX_INITIALIZER;

    pj_text report = {0};
    compose(&report, env, refusal);
    const char *content = report.failed ? "prejni: out of memory\n" : pj_text_string(&report);
    pthread_mutex_lock(&writing);
    if (path == NULL) {
        fputs(content, stderr);
    } else {
        write_file(path, content);
    }
    pthread_mutex_unlock(&writing);
    pj_text_free(&report);
}
