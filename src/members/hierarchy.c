#include "members/hierarchy.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static bool make_room(pj_hierarchy *hierarchy) {
    if (hierarchy->count == hierarchy->capacity) {
        size_t capacity = hierarchy->capacity * 2 + 32;
        pj_declared *grown = reallocarray(hierarchy->members, capacity, sizeof *grown);
        if (grown == NULL) {
            return false;
        }
        hierarchy->members = grown;
        hierarchy->capacity = capacity;
    }
    return true;
}

static void keep(void *context, const pj_declared *member) {
    pj_hierarchy *hierarchy = context;
    if (hierarchy->reading != NULL && pj_is_method(member->descriptor) &&
        !pj_is_inherited_from(hierarchy->reading, member->name, member->modifiers)) {
        return;
    }
    size_t name_size = strlen(member->name) + 1;
    size_t descriptor_size = strlen(member->descriptor) + 1;
    char *name = make_room(hierarchy) ? malloc(name_size + descriptor_size) : NULL;
    if (name == NULL) {
        hierarchy->failed = true;
        return;
    }
    pj_declared *kept = &hierarchy->members[hierarchy->count++];
    *kept = *member;
    kept->name = memcpy(name, member->name, name_size);
    kept->descriptor = memcpy(name + name_size, member->descriptor, descriptor_size);
}

static bool list_supertypes(pj_hierarchy *hierarchy) {
    jvmtiEnv *jvmti = hierarchy->jvmti;
    pj_supertypes *list = &hierarchy->supertypes;
    jboolean is_interface = false;
    if ((*jvmti)->IsInterface(jvmti, hierarchy->klass, &is_interface) != JVMTI_ERROR_NONE ||
        !pj_supertypes_list(jvmti, hierarchy->env, hierarchy->klass, hierarchy->order, list)) {
        return false;
    }
    if (is_interface && hierarchy->order == PJ_METHOD_ORDER) {
        /* Object goes last: by name alone, its notify() would hide an inherited notify(Event). */
        pj_supertype object = list->items[0];
        memmove(list->items, list->items + 1, (list->count - 1) * sizeof object);
        list->items[list->count - 1] = object;
        hierarchy->implicit_object = object.klass;
    }
    return true;
}

static bool read_class(pj_hierarchy *hierarchy, jclass holder) {
    if (hierarchy->order == PJ_METHOD_ORDER) {
        return pj_each_declared_method(hierarchy->jvmti, holder, keep, hierarchy);
    }
    return (hierarchy->read_fields != NULL &&
            hierarchy->read_fields(hierarchy->env, holder, keep, hierarchy)) ||
           pj_each_declared_field(hierarchy->jvmti, holder, keep, hierarchy);
}

bool pj_hierarchy_has(pj_hierarchy *hierarchy, size_t index) {
    while (index >= hierarchy->count && !hierarchy->failed) {
        size_t next = hierarchy->classes_read++;
        hierarchy->failed = next == 1 && !list_supertypes(hierarchy);
        if (hierarchy->failed || next > hierarchy->supertypes.count) {
            break;
        }
        hierarchy->reading = next == 0 ? NULL : &hierarchy->supertypes.items[next - 1];
        if (!read_class(hierarchy, next == 0 ? hierarchy->klass : hierarchy->reading->klass)) {
            hierarchy->failed = true;
        }
    }
    return index < hierarchy->count && !hierarchy->failed;
}

static int compare_key(const pj_declared *member, const char *name, const char *descriptor) {
    int order = strcmp(member->name, name);
    return order != 0 ? order : strcmp(member->descriptor, descriptor);
}

static int by_key_then_nearness(const void *left, const void *right) {
    const pj_declared *a = *(const pj_declared *const *)left;
    const pj_declared *b = *(const pj_declared *const *)right;
    int order = compare_key(a, b->name, b->descriptor);
    return order != 0 ? order : (a > b) - (a < b);
}

static void sort(pj_hierarchy *hierarchy) {
    pj_hierarchy_has(hierarchy, SIZE_MAX);
    hierarchy->sorted = calloc(hierarchy->count + 1, sizeof(const pj_declared *));
    if (hierarchy->sorted == NULL) {
        hierarchy->failed = true;
        return;
    }
    for (size_t i = 0; i < hierarchy->count; i++) {
        hierarchy->sorted[i] = &hierarchy->members[i];
    }
    qsort(hierarchy->sorted, hierarchy->count, sizeof(const pj_declared *), by_key_then_nearness);
}

const pj_declared *pj_hierarchy_find(pj_hierarchy *hierarchy, const char *name,
                                     const char *descriptor, bool is_static) {
    if (hierarchy->sorted == NULL) {
        sort(hierarchy);
    }
    if (hierarchy->sorted == NULL) {
        return NULL;
    }
    const pj_declared **at = hierarchy->sorted;
    for (const pj_declared **end = at + hierarchy->count; at < end;) {
        const pj_declared **middle = at + (end - at) / 2;
        if (compare_key(*middle, name, descriptor) < 0) {
            at = middle + 1;
        } else {
            end = middle;
        }
    }
    for (; *at != NULL && compare_key(*at, name, descriptor) == 0; at++) {
        if (pj_is_static((*at)->modifiers) == is_static) {
            return *at;
        }
        /* HotSpot looks past a field of the wrong static-ness, but not past a method. */
        if (pj_is_method(descriptor)) {
            break;
        }
    }
    return NULL;
}

void pj_hierarchy_suggest(pj_hierarchy *hierarchy, pj_suggestion *search) {
    if (hierarchy->suggestions_made++ < PJ_MOST_SUGGESTIONS) {
        for (size_t i = 0; pj_hierarchy_has(hierarchy, i); i++) {
            const pj_declared *member = &hierarchy->members[i];
            pj_suggestion_offer(search, member->name, member->descriptor,
                                pj_is_static(member->modifiers));
        }
    }
}

void pj_hierarchy_free(pj_hierarchy *hierarchy) {
    for (size_t i = 0; i < hierarchy->count; i++) {
        free((void *)hierarchy->members[i].name);
    }
    free(hierarchy->members);
    free(hierarchy->sorted);
    pj_supertypes_free(hierarchy->env, &hierarchy->supertypes);
}
