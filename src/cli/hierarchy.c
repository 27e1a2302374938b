#include "cli/hierarchy.h"

#include "cli/fail.h"
#include "members/declared.h"
#include "members/supertypes.h"
#include "support/suggest.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

void pj_members_add(pj_members *members, const pj_jvm *jvm, jclass holder, const char *name,
                    const char *descriptor, jint modifiers) {
    pj_text holder_name = {0};
    pj_jvm_add_class_name(jvm, holder, &holder_name);
    members->items = pj_grow(members->items, members->count, sizeof *members->items);
    members->items[members->count] = (pj_member){pj_copy(pj_string(&holder_name)), pj_copy(name),
                                                 pj_copy(descriptor), modifiers, members->count};
    members->count++;
    pj_text_free(&holder_name);
}

void pj_member_free(pj_member *member) {
    free(member->holder);
    free(member->name);
    free(member->descriptor);
}

void pj_members_free(pj_members *members) {
    for (size_t i = 0; i < members->count; i++) {
        pj_member_free(&members->items[i]);
    }
    free(members->items);
    *members = (pj_members){0};
}

static int compare_key(const pj_member *member, const char *name, const char *descriptor) {
    int order = strcmp(member->name, name);
    return order != 0 ? order : strcmp(member->descriptor, descriptor);
}

static int compare_members(const void *left, const void *right) {
    const pj_member *a = left;
    const pj_member *b = right;
    int order = compare_key(a, b->name, b->descriptor);
    return order != 0 ? order : (a->rank > b->rank) - (a->rank < b->rank);
}

void pj_members_sort(pj_members *members) {
    if (members->count > 1) {
        qsort(members->items, members->count, sizeof *members->items, compare_members);
    }
}

/* System.in, out and err are final, and change all the same. */
bool pj_member_is_constant(const pj_member *member, const char *class_name) {
    return pj_is_static_member(member) && (member->modifiers & JVM_ACC_FINAL) != 0 &&
           strcmp(class_name, "java/lang/System") != 0;
}

typedef struct {
    const pj_jvm *jvm;
    pj_members members;
    /* The one being read, or NULL for the class itself. */
    const pj_supertype *supertype;
} collector;

static void collect(void *context, const pj_declared *member) {
    collector *all = context;
    if (all->supertype == NULL || !pj_is_method(member->descriptor) ||
        pj_supertype_passes_on(all->supertype, member->name, member->modifiers)) {
        pj_members_add(&all->members, all->jvm, member->holder, member->name, member->descriptor,
                       member->modifiers);
    }
}

static void collect_in_order(collector *all, jclass klass, pj_search_order order) {
    const pj_jvm *jvm = all->jvm;
    pj_supertypes types = {0};
    pj_jvm_expect(jvm, pj_supertypes_list(jvm->jvmti, jvm->env, klass, order, &types));
    for (size_t i = 0; i <= types.count; i++) {
        all->supertype = i == 0 ? NULL : &types.items[i - 1];
        pj_jvm_expect(jvm,
                      (order == PJ_FIELD_ORDER ? pj_each_declared_field : pj_each_declared_method)(
                          jvm->jvmti, i == 0 ? klass : all->supertype->klass, collect, all));
    }
    pj_supertypes_free(jvm->env, &types);
}

pj_members pj_hierarchy_of(const pj_jvm *jvm, jclass klass) {
    collector all = {.jvm = jvm};
    collect_in_order(&all, klass, PJ_FIELD_ORDER);
    collect_in_order(&all, klass, PJ_METHOD_ORDER);
    pj_members_sort(&all.members);
    return all.members;
}

const pj_member *pj_hierarchy_find(const pj_members *hierarchy, const char *name,
                                   const char *descriptor, bool is_static) {
    size_t low = 0;
    for (size_t high = hierarchy->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (compare_key(&hierarchy->items[middle], name, descriptor) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    for (; low < hierarchy->count && compare_key(&hierarchy->items[low], name, descriptor) == 0;
         low++) {
        if (pj_is_static_member(&hierarchy->items[low]) == is_static) {
            return &hierarchy->items[low];
        }
        /* HotSpot looks past a field of the wrong static-ness, but not past a method. */
        if (pj_is_method(descriptor)) {
            break;
        }
    }
    return NULL;
}

const pj_member *pj_hierarchy_nearest(const pj_members *hierarchy, bool is_method, const char *name,
                                      const char *descriptor) {
    /* Misses times members would otherwise grow with the square of the input. */
    static size_t comparisons_left = 2000000;
    if (hierarchy->count > comparisons_left) {
        return NULL;
    }
    comparisons_left -= hierarchy->count;
    const pj_member *nearest = NULL;
    size_t least = SIZE_MAX;
    for (size_t i = 0; i < hierarchy->count; i++) {
        const pj_member *member = &hierarchy->items[i];
        if (pj_is_method(member->descriptor) != is_method ||
            (member->name[0] == '<') != (name[0] == '<') || strcmp(member->name, "<clinit>") == 0) {
            continue;
        }
        /* The name decides; the descriptor, whose distance is below 256, breaks ties. */
        size_t distance = pj_edit_distance(member->name, name) * 256;
        if (distance <= least && descriptor != NULL) {
            distance += pj_edit_distance(member->descriptor, descriptor);
        }
        if (nearest == NULL || distance < least ||
            (distance == least && member->rank < nearest->rank)) {
            nearest = member;
            least = distance;
        }
    }
    return nearest;
}
