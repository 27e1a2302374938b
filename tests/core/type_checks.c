/* Compiles as C and as C++; with any MISTAKE from 1 to 11 it must not. */
#include <prejni/prejni.h>

struct point {
    jint x;
    jlong y;
};

static prejni_int_field x;
static prejni_static_int_field count;
static prejni_object_field name;
static prejni_method run;
static prejni_static_method make;
static prejni_constructor construct;
static prejni_class klass;
static prejni_counted_peer peer;

static const prejni_member members[] = {
    PREJNI_FIELD(&x, "p/C", "x"),
    PREJNI_FIELD(&count, "p/C", "count", PREJNI_OPTIONAL),
    PREJNI_OBJECT_FIELD(&name, "p/C", "name", "Ljava/lang/String;"),
    PREJNI_METHOD(&run, "p/C", "run", "(I)V"),
    PREJNI_METHOD(&make, "p/C", "make", "()V"),
    PREJNI_CONSTRUCTOR(&construct, "p/C", "()V"),
    PREJNI_CLASS(&klass, "p/C"),
    PREJNI_COUNTED_PEER(&peer, "p/C", "peer", "p/E"),
#if MISTAKE == 1
    PREJNI_FIELD(&name, "p/C", "name"),
#elif MISTAKE == 2
    PREJNI_METHOD(&x, "p/C", "x", "()I"),
#endif
};

static const prejni_mapping mappings[] = {
    PREJNI_MAP(&x, struct point, x),
#if MISTAKE == 3
    PREJNI_MAP(&x, struct point, y),
#elif MISTAKE == 4
    PREJNI_MAP(&count, struct point, x),
#endif
};

jint use_all(JavaVM *vm, JNIEnv *env, jobject object, struct point *point) {
    prejni_table *table;
    prejni_options options = PREJNI_OPTIONS_INIT;
    prejni_bind_with(vm, members, sizeof members / sizeof *members, &options, &table);
    PREJNI_USE_PEER(struct point *, used, env, object, peer);
    prejni_read_fields(env, object, mappings, 1, used);
    prejni_write_fields(env, object, mappings, 1, point);
    prejni_call_void(env, object, run, prejni_get_int(env, object, x));
#if MISTAKE == 5
    prejni_get_long(env, object, x);
#elif MISTAKE == 6
    prejni_get_int(env, object, count);
#elif MISTAKE == 7
    prejni_call_void(env, object, make);
#elif MISTAKE == 8
    prejni_new(env, run);
#elif MISTAKE == 9
    prejni_call_void(env, object, run, "not a jstring");
#elif MISTAKE == 10
    prejni_new(env, construct, point);
#elif MISTAKE == 11
    prejni_call_static_void(env, make, *point);
#endif
    return prejni_get_static_int(env, count);
}
