/*
 * From a call's C arguments to the jvalues that its descriptor asks for. The compiler gives each
 * argument a kind and widens it, and the call compares the kinds with the types in the method's
 * row.
 */
#ifndef PREJNI_INTERNAL_CONVERSIONS_H
#define PREJNI_INTERNAL_CONVERSIONS_H

#include <prejni/internal/each.h>
#include <prejni/internal/rows.h>

/* An argument's kind, after C's promotions. An integer is in `j`, and the others in `d` and `l`. */
enum {
    PREJNI_GIVEN_32_ = PREJNI_TYPE_INT,
    PREJNI_GIVEN_SIGNED_64_ = PREJNI_TYPE_LONG,
    PREJNI_GIVEN_FLOATING_ = PREJNI_TYPE_DOUBLE,
    PREJNI_GIVEN_REFERENCE_ = PREJNI_TYPE_OBJECT,
    PREJNI_GIVEN_UNSIGNED_64_ = 16,
    PREJNI_GIVEN_LONG_ = sizeof(long) > 4 ? PREJNI_GIVEN_SIGNED_64_ : PREJNI_GIVEN_32_,
    PREJNI_GIVEN_UNSIGNED_LONG_ = sizeof(long) > 4 ? PREJNI_GIVEN_UNSIGNED_64_ : PREJNI_GIVEN_32_
};

/* Counts are constant once inlined. Given a number, Clang unrolls before that, for minutes. */
#ifdef __clang__
#define PREJNI_UNROLL_ _Pragma("clang loop unroll(full)")
#else
#define PREJNI_UNROLL_ _Pragma("GCC unroll 256")
#endif

PREJNI_BEGIN_

/*
 * Converts the values in place, or gives false with an exception pending. `kinds` ends in a 0. An
 * unbound handle passes, and the call then refuses it.
 */
PREJNI_API bool prejni_convert_(JNIEnv *env, uint64_t bits, const uint8_t *kinds, jvalue *values);

/*
 * Declares `name` as the library's function, by its address. That is bound at load, so a library
 * too old to give rows their `parameters` fails to link, and no call gets to read them.
 */
/* NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define PREJNI_BIND_AT_LOAD_(name, function) __typeof__(function) *volatile name = function

PREJNI_INLINE_ bool prejni_has_bits_for_(const prejni_parameter_ *parameter, jlong number) {
    return (uint32_t)number + parameter->bias <= parameter->most;
}

/* Whether the value is right as it is, or needs only to become a float. */
PREJNI_INLINE_ bool prejni_fits_(const prejni_parameter_ *parameter, unsigned kind,
                                 const jvalue *value) {
    switch (kind) {
    case PREJNI_GIVEN_32_:
        /* There each member of a jvalue is the low end of `j`. */
        return __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ &&
               prejni_has_bits_for_(parameter, value->j);
    case PREJNI_GIVEN_FLOATING_:
        return parameter->type == PREJNI_TYPE_FLOAT || parameter->type == PREJNI_TYPE_DOUBLE;
    case PREJNI_GIVEN_REFERENCE_:
        return parameter->type == PREJNI_TYPE_OBJECT;
    default:
        /* In C++, NULL is a long. */
        return PREJNI_LIKELY_(parameter->type == PREJNI_TYPE_LONG) || value->j == 0;
    }
}

/* For a value that fits. */
PREJNI_INLINE_ void prejni_narrow_(const prejni_parameter_ *parameter, unsigned kind,
                                   jvalue *value) {
    if (kind == PREJNI_GIVEN_FLOATING_ && parameter->type == PREJNI_TYPE_FLOAT) {
        jfloat narrowed = (jfloat)value->d;
        value->f = narrowed;
    }
}

/* Converts all that C's rules for `...` pass rightly; or changes nothing and gives false. */
PREJNI_INLINE_ bool prejni_convert_inline_(const prejni_row_ *row, size_t count,
                                           const uint8_t *kinds, jvalue *values) {
    const prejni_parameter_ *parameters = row->extra.parameters;
    if (!PREJNI_LIKELY_(parameters->count == count)) {
        return false;
    }
    PREJNI_UNROLL_
    for (size_t i = 0; i < count; i++) {
        if (!PREJNI_LIKELY_(prejni_fits_(&parameters[i + 1], kinds[i], &values[i]))) {
            return false;
        }
    }
    PREJNI_UNROLL_
    for (size_t i = 0; i < count; i++) {
        prejni_narrow_(&parameters[i + 1], kinds[i], &values[i]);
    }
    return true;
}

/* The library gets a copy: once a call's own kinds have escaped, they are no longer constants. */
#define PREJNI_MOST_KINDS_ 256
PREJNI_INLINE_ const uint8_t *prejni_copy_kinds_(uint8_t *copy, const uint8_t *kinds,
                                                 size_t count) {
    PREJNI_UNROLL_
    for (size_t i = 0; i <= count; i++) {
        copy[i] = kinds[i];
    }
    return copy;
}

PREJNI_INLINE_ bool prejni_convert_all_(JNIEnv *env, uint64_t bits, size_t count,
                                        const uint8_t *kinds, jvalue *values) {
    const prejni_row_ *row = prejni_row_of_(bits);
    if (PREJNI_LIKELY_(row->klass != NULL && prejni_convert_inline_(row, count, kinds, values))) {
        return true;
    }
    PREJNI_BIND_AT_LOAD_(convert, prejni_convert_);
    uint8_t copy[PREJNI_MOST_KINDS_];
    return convert(env, bits, prejni_copy_kinds_(copy, kinds, count), values);
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types, names and lists */

#define PREJNI_WIDENER_(name, type, member, wide)                                                  \
    PREJNI_INLINE_ jvalue prejni_widen_##name##_(type given) {                                     \
        jvalue value;                                                                              \
        value.member = (wide)given;                                                                \
        return value;                                                                              \
    }
PREJNI_WIDENER_(signed, long long, j, jlong)
PREJNI_WIDENER_(unsigned, unsigned long long, j, jlong)
PREJNI_WIDENER_(float, float, d, jdouble)
PREJNI_WIDENER_(double, double, d, jdouble)
PREJNI_WIDENER_(long_double, long double, d, jdouble)
PREJNI_WIDENER_(reference, const void *, l, jobject)

PREJNI_END_

#define PREJNI_LIST_(...) __VA_ARGS__

/*
 * Defines `function##_converted_`, which converts and calls `function##_a`. `PARAMETERS` and
 * `NAMES` are lists in parentheses, up to and with the handle.
 */
#define PREJNI_CONVERTING_(function, type, PARAMETERS, NAMES, handle)                              \
    PREJNI_INLINE_ type function##_converted_(PREJNI_LIST_ PARAMETERS, size_t count,               \
                                              const uint8_t *kinds, jvalue *values) {              \
        if (!prejni_convert_all_(env, handle.bits, count, kinds, values)) {                        \
            return (type)0;                                                                        \
        }                                                                                          \
        return function##_a(PREJNI_LIST_ NAMES, values);                                           \
    }                                                                                              \
    PREJNI_TEMPLATE_(function, type, PARAMETERS, NAMES)

/* PREJNI_AFTER_N_(function, ...) calls it, where the handle is argument N. */
#ifdef __cplusplus

/* A template has the arguments' types, and sees no comma in `f<a, b>()`. */
#define PREJNI_AFTER_2_(function, ...) function##_template_(__VA_ARGS__)
#define PREJNI_AFTER_3_ PREJNI_AFTER_2_
#define PREJNI_AFTER_4_ PREJNI_AFTER_2_

#define PREJNI_TEMPLATE_(function, type, PARAMETERS, NAMES)                                        \
    extern "C++" {                                                                                 \
    template <typename... Given>                                                                   \
    PREJNI_INLINE_ type function##_template_(PREJNI_LIST_ PARAMETERS, Given... given) {            \
        static_assert(sizeof...(Given) < PREJNI_MOST_KINDS_, "too many arguments for Java");       \
        const uint8_t kinds[] = {prejni_give_(given).kind..., 0};                                  \
        jvalue values[sizeof...(Given) + (sizeof...(Given) == 0)] = {                              \
            prejni_give_(given).value...};                                                         \
        return function##_converted_(PREJNI_LIST_ NAMES, sizeof...(Given), kinds, values);         \
    }                                                                                              \
    }

extern "C++" {
struct prejni_given_ {
    uint8_t kind;
    jvalue value;
};

#define PREJNI_GIVE_(type, kind, widener)                                                          \
    PREJNI_INLINE_ prejni_given_ prejni_give_(type given) {                                        \
        return {PREJNI_GIVEN_##kind##_, prejni_widen_##widener##_(given)};                         \
    }
PREJNI_GIVE_(int, 32, signed)
PREJNI_GIVE_(unsigned, 32, unsigned)
PREJNI_GIVE_(long, LONG, signed)
PREJNI_GIVE_(unsigned long, UNSIGNED_LONG, unsigned)
PREJNI_GIVE_(long long, SIGNED_64, signed)
PREJNI_GIVE_(unsigned long long, UNSIGNED_64, unsigned)
PREJNI_GIVE_(float, FLOATING, float)
PREJNI_GIVE_(double, FLOATING, double)
PREJNI_GIVE_(long double, FLOATING, long_double)
PREJNI_GIVE_(jobject, REFERENCE, reference)
PREJNI_GIVE_(void *, REFERENCE, reference)
PREJNI_GIVE_(const void *, REFERENCE, reference)
PREJNI_GIVE_(decltype(nullptr), REFERENCE, reference)

template <typename Pointed> PREJNI_INLINE_ prejni_given_ prejni_give_(Pointed *given) {
    static_assert(__is_base_of(_jobject, Pointed), "Java takes no pointer but a JNI reference");
    return {PREJNI_GIVEN_REFERENCE_, prejni_widen_reference_(given)};
}

/* It has a `type` only for an enum, whose scoped kind converts to nothing by itself. */
template <typename Given, bool = __is_enum(Given)> struct prejni_enum_ {};
template <typename Given> struct prejni_enum_<Given, true> {
    typedef __underlying_type(Given) type;
};

template <typename Given, typename Number = typename prejni_enum_<Given>::type>
PREJNI_INLINE_ prejni_given_ prejni_give_(Given given) {
    return prejni_give_(+static_cast<Number>(given));
}
}

#else

#define PREJNI_TEMPLATE_(...)

#define PREJNI_AFTER_2_(function, a, ...) function##_converted_(a, PREJNI_GIVE_(__VA_ARGS__))
#define PREJNI_AFTER_3_(function, a, b, ...) function##_converted_(a, b, PREJNI_GIVE_(__VA_ARGS__))
#define PREJNI_AFTER_4_(function, a, b, c, ...)                                                    \
    function##_converted_(a, b, c, PREJNI_GIVE_(__VA_ARGS__))

/* The arguments are the handle and Java's. Each is evaluated once, in the last list. */
#define PREJNI_GIVE_(...)                                                                          \
    PREJNI_FIRST_(__VA_ARGS__, 0), PREJNI_COUNT_(PREJNI_DIGITS_(__VA_ARGS__)),                     \
        (const uint8_t[]){PREJNI_EACH_(PREJNI_KIND_GIVEN_, __VA_ARGS__) 0}, (jvalue[]) {           \
        PREJNI_EACH_(PREJNI_WIDEN_, __VA_ARGS__) {                                                 \
            .j = 0                                                                                 \
        }                                                                                          \
    }
#define PREJNI_COUNT_(digits) PREJNI_FROM_DIGITS_(digits)
#define PREJNI_FROM_DIGITS_(high, low) (16 * high + low)

/* What a jobject points to, except on Android, where it is a `void *`. */
struct _jobject; /* NOLINT(bugprone-reserved-identifier) */

/* No argument converts to its parameter, whose name the compiler's error shows. */
typedef struct {
    char unused;
} prejni_number_or_jni_reference_;
PREJNI_INLINE_ jvalue prejni_widen_other_(prejni_number_or_jni_reference_ given) {
    return prejni_widen_signed_(given.unused);
}

#if __STDC_VERSION__ >= 202311L
#define PREJNI_IF_NULLPTR_(result) typeof(nullptr) : result,
#else
#define PREJNI_IF_NULLPTR_(result)
#endif
#ifdef __SIZEOF_INT128__
#define PREJNI_IF_128_(result)                                                                     \
    __int128_t:                                                                                    \
    result, __uint128_t : result,
#else
#define PREJNI_IF_128_(result)
#endif

/* clang-format off */
#define PREJNI_IF_REFERENCE_(result)                                                               \
    PREJNI_IF_NULLPTR_(result) struct _jobject *: result, void *: result, const void *: result

/* The conditional promotes a number, and leaves a pointer alone. */
/* NOLINTBEGIN(bugprone-branch-clone) */
#define PREJNI_KIND_GIVEN_(given)                                                                  \
    _Generic(1 ? (given) : (given), PREJNI_IF_REFERENCE_(PREJNI_GIVEN_REFERENCE_),                 \
             float: PREJNI_GIVEN_FLOATING_, double: PREJNI_GIVEN_FLOATING_,                        \
             long double: PREJNI_GIVEN_FLOATING_, int: PREJNI_GIVEN_32_,                           \
             unsigned: PREJNI_GIVEN_32_, long: PREJNI_GIVEN_LONG_,                                 \
             unsigned long: PREJNI_GIVEN_UNSIGNED_LONG_,                                           \
             unsigned long long: PREJNI_GIVEN_UNSIGNED_64_, default: PREJNI_GIVEN_SIGNED_64_)
/* NOLINTEND(bugprone-branch-clone) */

/* GCC gives each bit-field a type of its own. The builtin's classes below 5 are the integers. */
#define PREJNI_WIDEN_(given)                                                                       \
    _Generic((given), PREJNI_IF_REFERENCE_(prejni_widen_reference_), float: prejni_widen_float_,   \
             double: prejni_widen_double_, long double: prejni_widen_long_double_,                 \
             unsigned long: prejni_widen_unsigned_, unsigned long long: prejni_widen_unsigned_,    \
             PREJNI_IF_128_(prejni_widen_other_)                                                   \
             default: __builtin_choose_expr(__builtin_classify_type(given) < 5,                    \
                                            prejni_widen_signed_, prejni_widen_other_))(given)
/* clang-format on */

#endif

/* NOLINTEND(bugprone-macro-parentheses) */

#endif
