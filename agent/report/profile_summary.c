#include "profile_summary.h"

#include "call_costs.h"
#include "profile.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct {
    uint64_t calls;
    uint64_t served;
    double nanoseconds;
    double saved;
} figures;

typedef struct {
    UT_hash_handle hh;
    const char *name;
    figures sum;
} line;

/* Threads go on counting meanwhile. */
static figures read_site(const pj_site *site, const pj_call_costs *costs) {
    uint64_t passed_on = site->passed_on;
    figures now = {.calls = site->calls};
    now.served =
        pj_profile_is_served(site->slot) && passed_on < now.calls ? now.calls - passed_on : 0;
    const pj_call_cost *cost = pj_call_cost_of(costs, site->slot);
    if (cost != NULL) {
        now.saved = (double)now.served * (cost->in_vm - cost->served);
        now.nanoseconds = (double)now.calls * cost->in_vm - now.saved;
    } else {
        now.saved = (double)now.served * pj_mean_saving(&site->group->timing);
        now.nanoseconds = (double)now.calls * pj_mean_time(&site->group->timing);
    }
    return now;
}

static void add(figures *sum, figures more) {
    sum->calls += more.calls;
    sum->served += more.served;
    sum->nanoseconds += more.nanoseconds;
    sum->saved += more.saved;
}

/* False if memory ran out. */
static bool add_to_line(line **lines, const char *name, figures more) {
    line *found;
    HASH_FIND(hh, *lines, name, (unsigned)strlen(name), found);
    if (found == NULL && (found = calloc(1, sizeof *found)) != NULL) {
        found->name = name;
        HASH_ADD_KEYPTR(hh, *lines, name, (unsigned)strlen(name), found);
        if (found->hh.tbl == NULL) {
            free(found);
            return false;
        }
    }
    if (found != NULL) {
        add(&found->sum, more);
    }
    return found != NULL;
}

static void put_figures(json_object *object, figures sum, int64_t cpu) {
    pj_json_put(object, "calls", json_object_new_int64((int64_t)sum.calls));
    pj_json_put(object, "served", json_object_new_int64((int64_t)sum.served));
    pj_json_put(object, "nanos", json_object_new_int64((int64_t)sum.nanoseconds));
    pj_json_put(object, "savedNanos", json_object_new_int64((int64_t)sum.saved));
    /* Not through %f, which follows the locale that the JVM sets. */
    double percent = cpu > 0 ? 100 * sum.nanoseconds / (double)cpu : 0;
    long long tenths = (long long)(percent * 10 + 0.5);
    char text[32];
    snprintf(text, sizeof text, "%lld.%lld", tenths / 10, tenths % 10);
    pj_json_put(object, "cpuPercent", json_object_new_double_s(percent, text));
}

static int compare_lines(const line *a, const line *b) {
    int order =
        (a->sum.nanoseconds < b->sum.nanoseconds) - (a->sum.nanoseconds > b->sum.nanoseconds);
    return order != 0 ? order : strcmp(a->name, b->name);
}

/* Frees the lines. */
static void put_lines(json_object *report, const char *key, line *lines, int64_t cpu) {
    json_object *array = pj_json_put(report, key, json_object_new_array());
    HASH_SORT(lines, compare_lines);
    line *first = lines;
    HASH_CLEAR(hh, lines);
    for (line *each = first, *next; each != NULL; each = next) {
        json_object *object = pj_json_put(array, NULL, json_object_new_object());
        pj_json_put(object, "name", json_object_new_string(each->name));
        put_figures(object, each->sum, cpu);
        next = each->hh.next;
        free(each);
    }
}

void pj_json_put_profile(json_object *report, JNIEnv *env) {
    int64_t cpu = pj_profile_cpu_time();
    pj_call_costs costs = pj_call_costs_measure(env);
    figures total = {0};
    line *functions = NULL;
    line *methods = NULL;
    line *libraries = NULL;
    bool is_whole = true;
    for (const pj_site *site = pj_latest_site(); site != NULL; site = site->earlier) {
        figures now = read_site(site, &costs);
        add(&total, now);
        is_whole = is_whole && add_to_line(&functions, pj_slot_name(site->slot), now) &&
                   add_to_line(&methods, site->group->method, now) &&
                   add_to_line(&libraries, site->group->library, now);
    }
    /* Putting into nothing counts as a failure. */
    json_object *target = is_whole ? report : NULL;
    pj_json_put(target, "cpuNanos", json_object_new_int64(cpu));
    put_figures(pj_json_put(target, "total", json_object_new_object()), total, cpu);
    pj_json_put(target, "uncountedCalls", json_object_new_int64((int64_t)pj_uncounted_calls()));
    put_lines(target, "functions", functions, cpu);
    put_lines(target, "methods", methods, cpu);
    put_lines(target, "libraries", libraries, cpu);
}
