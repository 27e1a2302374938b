/* Passes every kind of C argument in every kind of call, for Conversions.java. It is C and C++. */
#include <prejni/prejni.h>

#ifdef __cplusplus
#define LINKAGE extern "C"
#else
#define LINKAGE
#endif
#define NATIVE(type, name)                                                                         \
    LINKAGE JNIEXPORT type JNICALL Java_org_prejni_tests_core_Conversions_##name
#define CALLEE "org/prejni/tests/core/Conversions$Callee"
#define TIMES_5(text) text text text text text
#define TIMES_255(text) TIMES_5(TIMES_5(TIMES_5(text text))) TIMES_5(text)

/* Each is indexed by the parameter's prejni_type, less one. */
static prejni_method take[PREJNI_TYPE_OBJECT];
static prejni_static_method take_static[PREJNI_TYPE_OBJECT];
static prejni_constructor make[PREJNI_TYPE_OBJECT];
static prejni_peer peer;
static prejni_static_method none, twice, mixed, many, absent, needy;

#define TAKERS(TYPE, parameter)                                                                    \
    PREJNI_METHOD(&take[PREJNI_TYPE_##TYPE - 1], CALLEE, "take", "(" parameter ")V"),              \
        PREJNI_METHOD(&take_static[PREJNI_TYPE_##TYPE - 1], CALLEE, "put", "(" parameter ")V"),    \
        PREJNI_CONSTRUCTOR(&make[PREJNI_TYPE_##TYPE - 1], CALLEE, "(" parameter ")V")

static const prejni_member members[] = {
    TAKERS(BOOLEAN, "Z"),
    TAKERS(BYTE, "B"),
    TAKERS(CHAR, "C"),
    TAKERS(SHORT, "S"),
    TAKERS(INT, "I"),
    TAKERS(LONG, "J"),
    TAKERS(FLOAT, "F"),
    TAKERS(DOUBLE, "D"),
    TAKERS(OBJECT, "Ljava/lang/Object;"),
    PREJNI_FIELD(&peer, CALLEE, "peer"),
    PREJNI_METHOD(&none, CALLEE, "none", "()V"),
    PREJNI_METHOD(&absent, CALLEE, "absent", "(I)V", PREJNI_OPTIONAL),
    PREJNI_METHOD(&twice, CALLEE, "twice", "(J)J"),
    PREJNI_METHOD(&mixed, CALLEE, "mixed", "(ZBCSIJFD[[ILjava/lang/String;)V"),
    PREJNI_METHOD(&many, "Many", "list", "(" TIMES_255("I") ")Ljava/lang/String;"),
    PREJNI_METHOD(&needy, "Many", "needy", "(LAbsent;)V"),
};
static prejni_table *table;

LINKAGE JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM *vm, void *reserved) {
    (void)reserved;
    prejni_status status = prejni_bind(vm, members, PREJNI_COUNT(members), &table);
    return status == PREJNI_OK ? JNI_VERSION_1_8 : JNI_ERR;
}

/* The order is that of Conversions.Way. */
#define DEFINE_GIVE(name, type)                                                                    \
    static void give_##name(JNIEnv *env, jobject callee, jint way, jint to, type given) {          \
        switch (way) {                                                                             \
        case 0:                                                                                    \
            prejni_call_void(env, callee, take[to], given);                                        \
            break;                                                                                 \
        case 1:                                                                                    \
            prejni_call_nonvirtual_void(env, callee, take[to], given);                             \
            break;                                                                                 \
        case 2:                                                                                    \
            prejni_call_static_void(env, take_static[to], given);                                  \
            break;                                                                                 \
        case 3:                                                                                    \
            prejni_new(env, make[to], given);                                                      \
            break;                                                                                 \
        default:                                                                                   \
            prejni_peer_new(env, peer, &peer, make[to], given);                                    \
        }                                                                                          \
    }

/* The order is that of Conversions.Given. */
#define NUMBERS(X)                                                                                 \
    X(0, jboolean, integer)                                                                        \
    X(1, jbyte, integer)                                                                           \
    X(2, jchar, integer)                                                                           \
    X(3, jshort, integer)                                                                          \
    X(4, jint, integer)                                                                            \
    X(5, uint32_t, integer)                                                                        \
    X(6, jlong, integer)                                                                           \
    X(7, uint64_t, integer)                                                                        \
    X(8, long long, integer)                                                                       \
    X(9, unsigned long long, integer)                                                              \
    X(10, float, real) X(11, double, real) X(12, long double, real)
#define DEFINE_NUMBER(index, type, source) DEFINE_GIVE(index, type)
NUMBERS(DEFINE_NUMBER)
DEFINE_GIVE(string, jstring)

#define GIVE_CASE(index, type, source)                                                             \
    case index:                                                                                    \
        give_##index(env, callee, way, to, (type)(source));                                        \
        break;

NATIVE(void, give)
(JNIEnv *env, jclass self, jobject callee, jint way, jint to, jint given, jlong integer,
 jdouble real, jstring string) {
    (void)self;
    switch (given) {
        NUMBERS(GIVE_CASE)
    default:
        give_string(env, callee, way, to, string);
    }
}

enum colour {
    RED = -1,
    GREEN = 7
};

#ifdef __cplusplus
enum class wide : uint64_t {
    BIG = UINT64_C(1) << 40
};
struct limits {
    /* It has no definition, so it must not be taken by reference. */
    static const int MOST = 5;
};
template <int a, int b> static int sum() {
    return a + b;
}
#define ONLY_IN_ONE_LANGUAGE                                                                       \
    true, sum<1, 1>(), u'c', limits::MOST, 5, wide::BIG, 7, 8, nullptr, NULL
#else
#define ONLY_IN_ONE_LANGUAGE                                                                       \
    true, ((int[]){1, 2}[1]), 'c', 5, 5, INT64_C(1) << 40, 7, 8, (void *)0, (const void *)0
#endif

#define FOUR(n) n, (n) + 1, (n) + 2, (n) + 3
#define SIXTEEN(n) FOUR(n), FOUR((n) + 4), FOUR((n) + 8), FOUR((n) + 12)
#define SIXTY(n)                                                                                   \
    SIXTEEN(n), SIXTEEN((n) + 16), SIXTEEN((n) + 32), FOUR((n) + 48), FOUR((n) + 52), FOUR((n) + 56)

/* For -Xcheck:jni, which wants a check between two calls. */
#define CHECKED(name, type)                                                                        \
    static type checked_##name(JNIEnv *env, type result) {                                         \
        return PREJNI_JNI_(env)->ExceptionCheck(env) ? 0 : result;                                 \
    }
CHECKED(long, jlong)
CHECKED(object, jobject)

/* Conversions.java says what each case must give. */
NATIVE(void, spell)(JNIEnv *env, jclass self, jobject callee, jint which, jstring string) {
    (void)self;
    __extension__ const struct {
        unsigned flag : 1;
        int negative : 3;
        uint64_t narrow : 7;
        int64_t wide : 40;
    } bits = {1, -2, 100, -(INT64_C(1) << 35)};
    const volatile enum colour colour = GREEN;
    const prejni_static_method put_object = take_static[PREJNI_TYPE_OBJECT - 1];
    int uses[5] = {0, 0, 0, 0, 0};
    switch (which) {
    case 0:
        prejni_call_static_void(env, mixed, JNI_TRUE, 0xc8, 'c', -4, 0xffffffff, -1, 1.5, 2, NULL,
                                0);
        break;
    case 1:
        prejni_call_static_void(env, mixed, bits.flag, bits.negative, bits.narrow, colour, RED,
                                bits.wide, bits.flag, colour, 0, string);
        break;
    case 2:
        prejni_call_static_void(env, mixed, ONLY_IN_ONE_LANGUAGE);
        break;
    case 3:
        prejni_call_void(
            (uses[0]++, env), (uses[1]++, callee), (uses[2]++, take[PREJNI_TYPE_LONG - 1]),
            checked_long(env, prejni_call_static_long(env, twice, uses[3]++ + 21)) + uses[4]++);
        checked_long(env, 0);
        prejni_call_static_void(env, mixed, 1, uses[0], '0' + uses[1], uses[2], uses[3], uses[4], 0,
                                0, 0, 0);
        break;
    case 4:
        prejni_call_static_void(
            env, put_object,
            checked_object(env, prejni_call_static_object(env, many, SIXTY(0), SIXTY(60),
                                                          SIXTY(120), SIXTY(180), FOUR(240),
                                                          FOUR(244), FOUR(248), 252, 253, 254)));
        break;
    case 5: {
        void (*variadic)(JNIEnv *, prejni_static_method, ...) = prejni_call_static_void;
        variadic(env, put_object, string);
        break;
    }
    case 6:
        prejni_call_static_void(env, none);
        break;
    case 7:
        prejni_call_static_void(env, none, 1);
        break;
    case 8:
        prejni_call_static_long(env, twice);
        break;
    case 9:
        prejni_call_static_object(env, many, SIXTEEN(0), 16);
        break;
    case 10:
        prejni_peer_new(env, peer, &peer, make[PREJNI_TYPE_INT - 1], 1, 2);
        break;
    case 11:
        prejni_call_static_void(env, mixed, 1, 2, 3, 4, 5, 6, 7, 8, 0, -9);
        break;
    case 12:
        prejni_call_static_void(env, needy, 1);
        break;
    case 13:
        prejni_call_static_void(env, absent, 1);
        break;
    default: {
        prejni_method outdated = take[PREJNI_TYPE_OBJECT - 1];
        prejni_unbind(table);
        prejni_call_void(env, callee, outdated, string);
    }
    }
}
