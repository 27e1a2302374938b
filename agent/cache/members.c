#include "members.h"

#include "hotspot/hotspot.h"
#include "support/descriptors.h"

static bool is_primitive_field(const char *descriptor) {
    return !pj_is_method(descriptor) && descriptor[0] != 'L' && descriptor[0] != '[';
}

static uint32_t offset_of(const pj_declared *declared) {
    return declared->id != NULL && is_primitive_field(declared->descriptor)
               ? pj_hotspot_field_offset(declared->id, (declared->modifiers & JVM_ACC_STATIC) != 0)
               : 0;
}

pj_member pj_member_of(const pj_declared *declared) {
    return (pj_member){.id = declared->id,
                       .offset = offset_of(declared),
                       .modifiers = (uint16_t)declared->modifiers};
}

const char *pj_member_why_not_direct(const pj_member *member, const char *descriptor) {
    if (!is_primitive_field(descriptor)) {
        return pj_is_method(descriptor) ? "method" : "object";
    }
    if ((member->modifiers & JVM_ACC_VOLATILE) != 0) {
        return "volatile";
    }
    return member->id != NULL && member->offset == 0 ? "no offset" : NULL;
}

const pj_member *pj_members_find(JNIEnv *env, jclass klass, const char *name,
                                 const char *descriptor, bool is_static) {
    if (!pj_klass_is_readable() || !pj_read_begin()) {
        return NULL;
    }
    pj_key key = {pj_klass_of(env, klass), name, descriptor,
                  (uint8_t)pj_member_function(descriptor, is_static)};
    const pj_map_entry *entry = pj_map_search(env, &key, NULL);
    pj_read_end();
    return entry == NULL || entry->member.source == PJ_LOOKED_UP ? NULL : &entry->member;
}

static bool has_overpasses(jvmtiEnv *jvmti, jclass klass, pj_class *cached) {
    if (cached->has_overpasses == 0) {
        jint count = -1;
        jmethodID *methods = NULL;
        (*jvmti)->GetClassMethods(jvmti, klass, &count, &methods);
        (*jvmti)->Deallocate(jvmti, (unsigned char *)methods);
        cached->has_overpasses = count == pj_klass_method_count(cached->owner) ? -1 : 1;
    }
    return cached->has_overpasses > 0;
}

void pj_members_add(jvmtiEnv *jvmti, JNIEnv *env, const pj_declared *declared, uint32_t offset,
                    pj_member_source source) {
    pj_class *cached = pj_class_intern_reported(env, declared->holder);
    if (cached == NULL) {
        return;
    }
    /* JNI looks in the class itself first, so its own member is the answer, with one exception. */
    bool is_answer = pj_klass_is_readable() && declared->id != NULL &&
                     !(pj_may_have_overpass(declared->descriptor, declared->modifiers) &&
                       has_overpasses(jvmti, declared->holder, cached));
    pj_lookup_function function =
        pj_member_function(declared->descriptor, (declared->modifiers & JVM_ACC_STATIC) != 0);
    pj_key key = {cached->owner, declared->name, declared->descriptor,
                  is_answer ? (uint8_t)function : PJ_KEY_UNSERVED};
    pj_map_entry *entry = pj_map_add(&cached->entries, key, declared->id);
    if (entry != NULL && entry->member.source == PJ_LOOKED_UP) {
        pj_member *member = &entry->member;
        atomic_store_explicit(&member->offset, offset, memory_order_relaxed);
        atomic_store_explicit(&member->modifiers, (uint16_t)declared->modifiers,
                              memory_order_relaxed);
        atomic_store_explicit(&member->source, (uint8_t)source, memory_order_release);
    }
}

void pj_members_add_missing(JNIEnv *env, jclass klass, const char *line) {
    pj_class *cached = pj_class_intern_reported(env, klass);
    if (cached != NULL) {
        pj_map_add(&cached->entries, (pj_key){cached->owner, line, NULL, PJ_KEY_MISSING}, NULL);
    }
}
