/*
 * PREJNI_EACH_(F, first, ...) is `F(a),` for each argument after `first`, of which there may be
 * 255, as for a Java method. A macro cannot recur, so they are counted, as two hexadecimal digits.
 */
#ifndef PREJNI_INTERNAL_EACH_H
#define PREJNI_INTERNAL_EACH_H

#define PREJNI_FIRST_(first, ...) first
#define PREJNI_APPLY_(macro, ...) macro(__VA_ARGS__)

#define PREJNI_EACH_(F, ...)                                                                       \
    PREJNI_APPLY_(PREJNI_EACH_OF_, F, PREJNI_DIGITS_(__VA_ARGS__), __VA_ARGS__, 0)
#define PREJNI_EACH_OF_(F, high, low, first, ...)                                                  \
    PREJNI_HIGH_##high##_(F, PREJNI_LOW_##low##_, __VA_ARGS__)

/* `high, low`. The arguments push a falling list of all such pairs to the right. */
#define PREJNI_DIGITS_(...) PREJNI_PICK_(__VA_ARGS__, PREJNI_PAIRS_, 0)
#define PREJNI_PICK_(...) PREJNI_AFTER_256_(__VA_ARGS__)
#define PREJNI_AFTER_256_(                                                                         \
    _0, _1, _2, _3, _4, _5, _6, _7, _8, _9, _a, _b, _c, _d, _e, _f, _10, _11, _12, _13, _14, _15,  \
    _16, _17, _18, _19, _1a, _1b, _1c, _1d, _1e, _1f, _20, _21, _22, _23, _24, _25, _26, _27, _28, \
    _29, _2a, _2b, _2c, _2d, _2e, _2f, _30, _31, _32, _33, _34, _35, _36, _37, _38, _39, _3a, _3b, \
    _3c, _3d, _3e, _3f, _40, _41, _42, _43, _44, _45, _46, _47, _48, _49, _4a, _4b, _4c, _4d, _4e, \
    _4f, _50, _51, _52, _53, _54, _55, _56, _57, _58, _59, _5a, _5b, _5c, _5d, _5e, _5f, _60, _61, \
    _62, _63, _64, _65, _66, _67, _68, _69, _6a, _6b, _6c, _6d, _6e, _6f, _70, _71, _72, _73, _74, \
    _75, _76, _77, _78, _79, _7a, _7b, _7c, _7d, _7e, _7f, _80, _81, _82, _83, _84, _85, _86, _87, \
    _88, _89, _8a, _8b, _8c, _8d, _8e, _8f, _90, _91, _92, _93, _94, _95, _96, _97, _98, _99, _9a, \
    _9b, _9c, _9d, _9e, _9f, _a0, _a1, _a2, _a3, _a4, _a5, _a6, _a7, _a8, _a9, _aa, _ab, _ac, _ad, \
    _ae, _af, _b0, _b1, _b2, _b3, _b4, _b5, _b6, _b7, _b8, _b9, _ba, _bb, _bc, _bd, _be, _bf, _c0, \
    _c1, _c2, _c3, _c4, _c5, _c6, _c7, _c8, _c9, _ca, _cb, _cc, _cd, _ce, _cf, _d0, _d1, _d2, _d3, \
    _d4, _d5, _d6, _d7, _d8, _d9, _da, _db, _dc, _dd, _de, _df, _e0, _e1, _e2, _e3, _e4, _e5, _e6, \
    _e7, _e8, _e9, _ea, _eb, _ec, _ed, _ee, _ef, _f0, _f1, _f2, _f3, _f4, _f5, _f6, _f7, _f8, _f9, \
    _fa, _fb, _fc, _fd, _fe, _ff, pair, ...)                                                       \
    PREJNI_UNWRAP_ pair
#define PREJNI_UNWRAP_(high, low) high, low
#define PREJNI_PAIRS_                                                                              \
    PREJNI_PAIRS_OF_(15), PREJNI_PAIRS_OF_(14), PREJNI_PAIRS_OF_(13), PREJNI_PAIRS_OF_(12),        \
        PREJNI_PAIRS_OF_(11), PREJNI_PAIRS_OF_(10), PREJNI_PAIRS_OF_(9), PREJNI_PAIRS_OF_(8),      \
        PREJNI_PAIRS_OF_(7), PREJNI_PAIRS_OF_(6), PREJNI_PAIRS_OF_(5), PREJNI_PAIRS_OF_(4),        \
        PREJNI_PAIRS_OF_(3), PREJNI_PAIRS_OF_(2), PREJNI_PAIRS_OF_(1), PREJNI_PAIRS_OF_(0)
#define PREJNI_PAIRS_OF_(h)                                                                        \
    (h, 15), (h, 14), (h, 13), (h, 12), (h, 11), (h, 10), (h, 9), (h, 8), (h, 7), (h, 6), (h, 5),  \
        (h, 4), (h, 3), (h, 2), (h, 1), (h, 0)

#define PREJNI_LOW_0_(...)
#define PREJNI_LOW_1_(F, a, ...) F(a), PREJNI_LOW_0_(F, __VA_ARGS__)
#define PREJNI_LOW_2_(F, a, ...) F(a), PREJNI_LOW_1_(F, __VA_ARGS__)
#define PREJNI_LOW_3_(F, a, ...) F(a), PREJNI_LOW_2_(F, __VA_ARGS__)
#define PREJNI_LOW_4_(F, a, ...) F(a), PREJNI_LOW_3_(F, __VA_ARGS__)
#define PREJNI_LOW_5_(F, a, ...) F(a), PREJNI_LOW_4_(F, __VA_ARGS__)
#define PREJNI_LOW_6_(F, a, ...) F(a), PREJNI_LOW_5_(F, __VA_ARGS__)
#define PREJNI_LOW_7_(F, a, ...) F(a), PREJNI_LOW_6_(F, __VA_ARGS__)
#define PREJNI_LOW_8_(F, a, ...) F(a), PREJNI_LOW_7_(F, __VA_ARGS__)
#define PREJNI_LOW_9_(F, a, ...) F(a), PREJNI_LOW_8_(F, __VA_ARGS__)
#define PREJNI_LOW_10_(F, a, ...) F(a), PREJNI_LOW_9_(F, __VA_ARGS__)
#define PREJNI_LOW_11_(F, a, ...) F(a), PREJNI_LOW_10_(F, __VA_ARGS__)
#define PREJNI_LOW_12_(F, a, ...) F(a), PREJNI_LOW_11_(F, __VA_ARGS__)
#define PREJNI_LOW_13_(F, a, ...) F(a), PREJNI_LOW_12_(F, __VA_ARGS__)
#define PREJNI_LOW_14_(F, a, ...) F(a), PREJNI_LOW_13_(F, __VA_ARGS__)
#define PREJNI_LOW_15_(F, a, ...) F(a), PREJNI_LOW_14_(F, __VA_ARGS__)
#define PREJNI_LOW_16_(F, a, ...) F(a), PREJNI_LOW_15_(F, __VA_ARGS__)

#define PREJNI_REST_(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, ...) __VA_ARGS__

#define PREJNI_HIGH_0_(F, L, ...) L(F, __VA_ARGS__)
#define PREJNI_HIGH_1_(F, L, ...)                                                                  \
    PREJNI_LOW_16_(F, __VA_ARGS__) PREJNI_HIGH_0_(F, L, PREJNI_REST_(__VA_ARGS__))
#define PREJNI_HIGH_2_(F, L, ...)                                                                  \
    PREJNI_LOW_16_(F, __VA_ARGS__) PREJNI_HIGH_1_(F, L, PREJNI_REST_(__VA_ARGS__))
#define PREJNI_HIGH_3_(F, L, ...)                                                                  \
    PREJNI_LOW_16_(F, __VA_ARGS__) PREJNI_HIGH_2_(F, L, PREJNI_REST_(__VA_ARGS__))
#define PREJNI_HIGH_4_(F, L, ...)                                                                  \
    PREJNI_LOW_16_(F, __VA_ARGS__) PREJNI_HIGH_3_(F, L, PREJNI_REST_(__VA_ARGS__))
#define PREJNI_HIGH_5_(F, L, ...)                                                                  \
    PREJNI_LOW_16_(F, __VA_ARGS__) PREJNI_HIGH_4_(F, L, PREJNI_REST_(__VA_ARGS__))
#define PREJNI_HIGH_6_(F, L, ...)                                                                  \
    PREJNI_LOW_16_(F, __VA_ARGS__) PREJNI_HIGH_5_(F, L, PREJNI_REST_(__VA_ARGS__))
#define PREJNI_HIGH_7_(F, L, ...)                                                                  \
    PREJNI_LOW_16_(F, __VA_ARGS__) PREJNI_HIGH_6_(F, L, PREJNI_REST_(__VA_ARGS__))
#define PREJNI_HIGH_8_(F, L, ...)                                                                  \
    PREJNI_LOW_16_(F, __VA_ARGS__) PREJNI_HIGH_7_(F, L, PREJNI_REST_(__VA_ARGS__))
#define PREJNI_HIGH_9_(F, L, ...)                                                                  \
    PREJNI_LOW_16_(F, __VA_ARGS__) PREJNI_HIGH_8_(F, L, PREJNI_REST_(__VA_ARGS__))
#define PREJNI_HIGH_10_(F, L, ...)                                                                 \
    PREJNI_LOW_16_(F, __VA_ARGS__) PREJNI_HIGH_9_(F, L, PREJNI_REST_(__VA_ARGS__))
#define PREJNI_HIGH_11_(F, L, ...)                                                                 \
    PREJNI_LOW_16_(F, __VA_ARGS__) PREJNI_HIGH_10_(F, L, PREJNI_REST_(__VA_ARGS__))
#define PREJNI_HIGH_12_(F, L, ...)                                                                 \
    PREJNI_LOW_16_(F, __VA_ARGS__) PREJNI_HIGH_11_(F, L, PREJNI_REST_(__VA_ARGS__))
#define PREJNI_HIGH_13_(F, L, ...)                                                                 \
    PREJNI_LOW_16_(F, __VA_ARGS__) PREJNI_HIGH_12_(F, L, PREJNI_REST_(__VA_ARGS__))
#define PREJNI_HIGH_14_(F, L, ...)                                                                 \
    PREJNI_LOW_16_(F, __VA_ARGS__) PREJNI_HIGH_13_(F, L, PREJNI_REST_(__VA_ARGS__))
#define PREJNI_HIGH_15_(F, L, ...)                                                                 \
    PREJNI_LOW_16_(F, __VA_ARGS__) PREJNI_HIGH_14_(F, L, PREJNI_REST_(__VA_ARGS__))

#endif
