/*
 * A token stands for a callback. It is never NULL, and travels as a driver's `void *` user data.
 * A function that takes one kind also takes a `void *`; given the other kind, it does not compile.
 */
#ifndef PREJNI_TOKENS_H
#define PREJNI_TOKENS_H

#include <prejni/base.h>

/* From prejni_callback_add. */
typedef struct prejni_callback_token_ *prejni_callback_token;

/* From a Dispatcher: cast the `long` that Java passes, through intptr_t. */
typedef struct prejni_dispatch_token_ *prejni_dispatch_token;

/* C would only warn of the other kind, and C++ would refuse a `void *`. */
/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types */
#ifdef __cplusplus
#define PREJNI_TOKEN_(kind, other_kind, token) static_cast<kind>(token)
#else
#define PREJNI_TOKEN_(kind, other_kind, token)                                                     \
    _Generic((token), other_kind : (void)0, default : (token))
#endif
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
