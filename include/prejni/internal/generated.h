/* What the headers of "prejni generate" need of the linker. */
#ifndef PREJNI_INTERNAL_GENERATED_H
#define PREJNI_INTERNAL_GENERATED_H

/*
 * PREJNI_HIDDEN_ keeps a function unexported, so that the link fails if it is never defined.
 * PREJNI_SHARED_ defines a zeroed variable of which all source files get one copy.
 */
/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are a type and a name */
#ifdef _WIN32
#define PREJNI_HIDDEN_
#ifdef __cplusplus
#define PREJNI_SHARED_(type, name) __attribute__((selectany)) type name = {}
#else
#define PREJNI_SHARED_(type, name) __attribute__((selectany)) type name = {0}
#endif
#else
#define PREJNI_HIDDEN_ __attribute__((visibility("hidden")))
#define PREJNI_SHARED_(type, name) __attribute__((weak)) PREJNI_HIDDEN_ type name
#endif
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
