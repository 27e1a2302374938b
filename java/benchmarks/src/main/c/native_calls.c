/* Whole native methods of the two commonest kinds: one uses its peer, one fills in a result. */
#define BENCHMARK NativeCallBenchmark
#include "bench.h"

#define RESOURCE PACKAGE "NativeCallBenchmark$Resource"
#define STATUS PACKAGE "NativeCallBenchmark$Status"

/* X(name, prejni's word for the type, JNI's word, descriptor) */
#define STATUS_FIELDS(X)                                                                           \
    X(size, long, Long, "J")                                                                       \
    X(blocks, long, Long, "J")                                                                     \
    X(modified, long, Long, "J")                                                                   \
    X(mode, int, Int, "I")                                                                         \
    X(user, int, Int, "I")                                                                         \
    X(group, int, Int, "I")                                                                        \
    X(links, short, Short, "S")                                                                    \
    X(load, double, Double, "D")

#define AS_MEMBER(name, type, Type, descriptor) j##type name;
struct status {
    STATUS_FIELDS(AS_MEMBER)
};

#define AS_SLOT(name, type, Type, descriptor) prejni_##type##_field name;
static struct {
    prejni_peer peer;
    STATUS_FIELDS(AS_SLOT)
} ids;

#define AS_ROW(name, type, Type, descriptor) PREJNI_FIELD(&ids.name, STATUS, #name),
static const prejni_member members[] = {PREJNI_FIELD(&ids.peer, RESOURCE, "peer"),
                                        STATUS_FIELDS(AS_ROW)};

#define AS_MAPPING(name, type, Type, descriptor) PREJNI_MAP(&ids.name, struct status, name),
static const prejni_mapping mapping[] = {STATUS_FIELDS(AS_MAPPING)};

#define AS_ID(name, type, Type, descriptor) jfieldID name;
static struct {
    jfieldID peer;
    STATUS_FIELDS(AS_ID)
} cached;

/* What the peer points to. */
static jlong resource_size;

JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM *vm, void *reserved) {
    (void)reserved;
    JNIEnv *env = bind_table(vm, members, COUNT(members));
    if (env == NULL) {
        return JNI_ERR;
    }
    cached.peer = (*env)->GetFieldID(env, (*env)->FindClass(env, RESOURCE), "peer", "J");
    jclass klass = (*env)->FindClass(env, STATUS);
#define CACHE(name, type, Type, descriptor)                                                        \
    cached.name = (*env)->GetFieldID(env, klass, #name, descriptor);
    STATUS_FIELDS(CACHE)
    return JNI_VERSION_1_8;
}

NATIVE(void, open, jobject resource, jlong size) {
    resource_size = size;
    prejni_peer_set(env, resource, ids.peer, &resource_size);
}

static jlong size_at(const jlong *peer) {
    return peer == NULL ? -1 : *peer;
}

NATIVE(jlong, sizeByHandle, jobject resource) {
    return size_at(prejni_peer_get(env, resource, ids.peer));
}

NATIVE(jlong, sizeByCachedId, jobject resource) {
    return size_at((void *)(intptr_t)(*env)->GetLongField(env, resource, cached.peer));
}

NATIVE(jlong, sizeByName, jobject resource) {
    jfieldID peer = (*env)->GetFieldID(env, (*env)->GetObjectClass(env, resource), "peer", "J");
    return size_at((void *)(intptr_t)(*env)->GetLongField(env, resource, peer));
}

/* Mirrored by Status.check. */
static struct status status_of(jint seed) {
    return (struct status){seed,     seed + 1, seed + 2,           seed + 3,
                           seed + 4, seed + 5, (jshort)(seed + 6), seed + 7};
}

NATIVE(void, fillByMapping, jobject object, jint seed) {
    struct status status = status_of(seed);
    prejni_write_fields(env, object, mapping, COUNT(mapping), &status);
}

NATIVE(void, fillByHandle, jobject object, jint seed) {
    struct status status = status_of(seed);
#define SET_BY_HANDLE(name, type, Type, descriptor)                                                \
    prejni_set_##type(env, object, ids.name, status.name);
    STATUS_FIELDS(SET_BY_HANDLE)
}

NATIVE(void, fillByCachedId, jobject object, jint seed) {
    struct status status = status_of(seed);
#define SET_BY_ID(name, type, Type, descriptor)                                                    \
    (*env)->Set##Type##Field(env, object, cached.name, status.name);
    STATUS_FIELDS(SET_BY_ID)
}
