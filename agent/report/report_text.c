#include "report_text.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    /* Between the two, lines are shown for as long as they have a thousandth of the CPU. */
    LEAST_LINES = 5,
    MOST_LINES = 20
};

static json_object *member(json_object *object, const char *key) {
    return json_object_object_get(object, key);
}

static long long number(json_object *object, const char *key) {
    return json_object_get_int64(member(object, key));
}

/* NULL for JSON's null. */
static const char *string(json_object *object, const char *key) {
    return json_object_get_string(member(object, key));
}

/* Without %f, which follows the locale that the JVM sets. */
static void add_milliseconds(pj_text *text, int width, long long nanoseconds) {
    long long microseconds = llabs(nanoseconds) / 1000;
    char digits[32];
    snprintf(digits, sizeof digits, "%s%lld.%03lld", nanoseconds <= -1000 ? "-" : "",
             microseconds / 1000, microseconds % 1000);
    pj_text_format(text, "%*s ms", width, digits);
}

static void add_state(pj_text *text, const char *label, const char *refusal) {
    pj_text_format(text, "%-14s%s%s\n", label,
                   refusal == NULL ? "direct" : "JNI: ", refusal == NULL ? "" : refusal);
}

static void add_total(pj_text *text, json_object *report) {
    json_object *total = member(report, "total");
    pj_text_format(text, "in JNI:       %s%% of ", string(total, "cpuPercent"));
    add_milliseconds(text, 0, number(report, "cpuNanos"));
    pj_text_format(text, " of CPU; %lld calls, %lld served; ", number(total, "calls"),
                   number(total, "served"));
    add_milliseconds(text, 0, number(total, "savedNanos"));
    pj_text_add(text, " saved\n");
    if (number(report, "uncountedCalls") > 0) {
        pj_text_format(text, "not counted:  %lld calls, for lack of memory\n",
                       number(report, "uncountedCalls"));
    }
}

static void add_paths(pj_text *text, const char *label, json_object *paths) {
    for (size_t i = 0; i < json_object_array_length(paths); i++) {
        pj_text_format(text, "%-14s%s\n", label,
                       json_object_get_string(json_object_array_get_idx(paths, i)));
    }
}

void pj_text_add_report_head(pj_text *text, json_object *report) {
    pj_text_format(text, "prejni %s report\n", string(report, "version"));
    add_total(text, report);
    json_object *why_not = member(report, "whyNot");
    add_state(text, "field access:", string(why_not, "directAccess"));
    add_state(text, "Java calls:", string(why_not, "directCalls"));
    if (string(why_not, "cache") == NULL) {
        pj_text_format(text, "cache:        %lld entries\n", number(report, "cacheEntries"));
    } else {
        pj_text_format(text, "cache:        off: %s\n", string(why_not, "cache"));
    }
    json_object *manifests = member(report, "manifests");
    add_paths(text, "manifest:", member(manifests, "named"));
    add_paths(text, "found:", member(manifests, "found"));
    if (number(manifests, "unused") > 0) {
        pj_text_format(text, "not listed:   %lld manifest(s) with no class loaded but the JDK's\n",
                       number(manifests, "unused"));
    }
}

static void add_profile_table(pj_text *text, json_object *report, const char *key,
                              const char *title) {
    json_object *lines = member(report, key);
    size_t count = json_object_array_length(lines);
    if (count > 0) {
        pj_text_format(text, "\n  %6s  %13s  %11s  %11s  %13s  %s\n", "CPU", "time", "calls",
                       "served", "saved", title);
    }
    size_t shown = 0;
    for (; shown < count && shown < MOST_LINES; shown++) {
        json_object *line = json_object_array_get_idx(lines, shown);
        if (shown >= LEAST_LINES && number(line, "nanos") < number(report, "cpuNanos") / 1000) {
            break;
        }
        pj_text_format(text, "  %5s%%  ", string(line, "cpuPercent"));
        add_milliseconds(text, 10, number(line, "nanos"));
        pj_text_format(text, "  %11lld  %11lld  ", number(line, "calls"), number(line, "served"));
        add_milliseconds(text, 10, number(line, "savedNanos"));
        pj_text_format(text, "  %s\n", string(line, "name"));
    }
    if (count > shown) {
        pj_text_format(text, "  and %zu that take no longer\n", count - shown);
    }
}

static void add_lookup_table(pj_text *text, json_object *lookups) {
    json_object *lines = member(lookups, "mostFrequent");
    size_t count = json_object_array_length(lines);
    if (count > 0) {
        pj_text_format(text, "\n  %11s  %11s  %7s  %13s  look-up\n", "calls", "served", "failed",
                       "saved");
    }
    for (size_t i = 0; i < count; i++) {
        json_object *line = json_object_array_get_idx(lines, i);
        pj_text_format(text, "  %11lld  %11lld  %7lld  ", number(line, "calls"),
                       number(line, "served"), number(line, "failed"));
        add_milliseconds(text, 10, number(line, "savedNanos"));
        pj_text_format(text, "  %s  from %s\n", string(line, "name"), string(line, "from"));
    }
    if (number(lookups, "unlisted") > 0) {
        pj_text_format(text, "  and %lld that are no more frequent\n", number(lookups, "unlisted"));
    }
}

void pj_text_add_report_tables(pj_text *text, json_object *report) {
    json_object *lookups = member(report, "lookups");
    pj_text_format(text, "look-ups:     %lld made, %lld served, %lld failed; ",
                   number(lookups, "calls"), number(lookups, "served"), number(lookups, "failed"));
    add_milliseconds(text, 0, number(lookups, "savedNanos"));
    pj_text_add(text, " saved\n");
    add_profile_table(text, report, "libraries", "library");
    add_profile_table(text, report, "functions", "JNI function");
    add_profile_table(text, report, "methods", "native method");
    add_lookup_table(text, lookups);
}
