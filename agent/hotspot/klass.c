#include "klass.h"

#include "oops.h"
#include "support/segments.h"
#include "vm_structs.h"

#include <link.h>

struct pj_klass_layout pj_klass_layout;

static struct {
    ptrdiff_t bottom_klass;
    ptrdiff_t class_loader_data;
    ptrdiff_t class_loader;
    ptrdiff_t methods;
} offsets;

static const char *refusal = "the agent has not started yet";

/* Its top two bits are 10 for an array of references and 11 for one of primitives. */
static uint32_t array_tag(pj_klass klass) {
    return (uint32_t)pj_layout_helper(klass) >> 30;
}

bool pj_klass_is_array(pj_klass klass) {
    return array_tag(klass) >= 2;
}

bool pj_klass_bottom_is_initialised(pj_klass klass) {
    pj_klass element =
        array_tag(klass) == 2 ? PJ_AT(uintptr_t, klass, offsets.bottom_klass) : klass;
    return pj_klass_is_array(element) || pj_klass_is_initialised(element);
}

uintptr_t pj_klass_loader_data(pj_klass klass) {
    return PJ_AT(uintptr_t, klass, offsets.class_loader_data);
}

bool pj_klass_is_boot(pj_klass klass) {
    return PJ_AT(uintptr_t, pj_klass_loader_data(klass), offsets.class_loader) == 0;
}

/* An Array<Method*> starts with its length. */
jint pj_klass_method_count(pj_klass klass) {
    return *(const jint *)PJ_AT(uintptr_t, klass, offsets.methods);
}

bool pj_klass_is_shared(pj_klass klass) {
    const uintptr_t *base = pj_vm_static("MetaspaceObj", "_shared_metaspace_base");
    const uintptr_t *top = pj_vm_static("MetaspaceObj", "_shared_metaspace_top");
    return base != NULL && top != NULL && klass >= *base && klass < *top;
}

/* The segment of libjvm that has its code. Written only by pj_klass_start. */
static pj_address_range code;

bool pj_is_vm_code(uintptr_t address) {
    return address - code.start < code.size;
}

bool pj_is_vm_function(uintptr_t function) {
    if (pj_is_vm_code(function)) {
        return true;
    }
    /* The VM generates its fast field getters. */
    const uintptr_t *low = pj_vm_static("CodeCache", "_low_bound");
    const uintptr_t *high = pj_vm_static("CodeCache", "_high_bound");
    return low != NULL && high != NULL && function >= *low && function < *high;
}

static bool read_layout(const jniNativeInterface *jni) {
    int initialised = pj_vm_constant("InstanceKlass::fully_initialized");
    offsets.bottom_klass = pj_vm_offset("ObjArrayKlass", "_bottom_klass");
    offsets.class_loader_data = pj_vm_offset("Klass", "_class_loader_data");
    offsets.class_loader = pj_vm_offset("ClassLoaderData", "_class_loader");
    offsets.methods = pj_vm_offset("InstanceKlass", "_methods");
    ptrdiff_t init_state_offset = pj_vm_offset("InstanceKlass", "_init_state");
    if (pj_layout.klass.of_mirror == 0 || initialised < 0 ||
        (pj_layout.klass.layout_helper | offsets.bottom_klass | offsets.class_loader_data |
         offsets.class_loader | offsets.methods | init_state_offset) < 0) {
        return false;
    }
    pj_klass_layout.get_long = jni->GetLongField;
    /* As the VM spells the ID of an instance field. */
    pj_klass_layout.klass_field = (jfieldID)((uintptr_t)pj_layout.klass.of_mirror << 2 | 2);
    pj_klass_layout.init_state_offset = init_state_offset;
    pj_klass_layout.initialised = (uint8_t)initialised;
    pj_klass_layout.clears_in_pauses =
        pj_vm_flag("UseG1GC") || pj_vm_flag("UseSerialGC") || pj_vm_flag("UseParallelGC");
    return true;
}

/* The VM also keeps the Klass of Object in a variable, which tells whether the read works. */
static bool passes_self_test(JNIEnv *env, const jniNativeInterface *jni) {
    const pj_klass *expected =
        pj_vm_static("vmClasses", "_klasses[static_cast<int>(vmClassID::Object_klass_knum)]");
    jclass object = jni->FindClass(env, "java/lang/Object");
    if (object == NULL) {
        jni->ExceptionClear(env);
        return false;
    }
    pj_klass found = pj_klass_of(env, object);
    jni->DeleteLocalRef(env, object);
    return expected != NULL && found == *expected && !pj_klass_is_array(found) &&
           pj_klass_is_initialised(found) && pj_klass_is_boot(found);
}

static const char *check(jvmtiEnv *jvmti, JNIEnv *env, const jniNativeInterface *jni) {
    pj_klass_layout.is_same = jni->IsSameObject;
    code.start = (uintptr_t)(*jvmti)->GetVersionNumber;
    dl_iterate_phdr(pj_find_segment, &code);
    jint jdk = pj_vm_jdk(jvmti);
    if (sizeof(pj_klass) != sizeof(jlong) || !pj_vm_open(jvmti)) {
        return "the VM is not 64-bit HotSpot";
    }
    if (jdk != 17 && jdk != 21 && jdk != 25) {
        return "this JDK is not 17, 21 or 25";
    }
    /* An answer from the cache would go unchecked. */
    if (pj_vm_flag("CheckJNICalls") || pj_vm_flag("VerifyJNIFields")) {
        return "-Xcheck:jni is on";
    }
    if (pj_vm_flag("AllowRedefinitionToAddDeleteMethods") ||
        pj_vm_flag("AllowEnhancedClassRedefinition")) {
        return "redefining a class may change its members in this JVM";
    }
    if (!pj_is_vm_function((uintptr_t)jni->GetLongField)) {
        return "another agent replaced JNI functions first";
    }
    pj_layout_read(jvmti);
    pj_klass_layout.is_readable = read_layout(jni) && passes_self_test(env, jni);
    return pj_klass_is_readable() ? NULL : "the self-test failed";
}

const char *pj_klass_start(jvmtiEnv *jvmti, JNIEnv *env, const jniNativeInterface *jni) {
    refusal = check(jvmti, env, jni);
    return refusal;
}

const char *pj_klass_refusal(void) {
    return refusal;
}
