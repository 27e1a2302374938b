/* What the headers of "prejni generate" need of the linker. */
#ifndef PREJNI_INTERNAL_GENERATED_H
#define PREJNI_INTERNAL_GENERATED_H

/* Keeps a function unexported, so that the link fails if it is never defined. */
#ifdef _WIN32
#define PREJNI_HIDDEN_
#else
#define PREJNI_HIDDEN_ __attribute__((visibility("hidden")))
#endif

/*
 * Defines a zeroed variable of which all source files get one copy, that of `symbol`. MinGW keeps a
 * weak variable for each file, has no "common" in C++, and takes no label with "selectany".
 */
#define PREJNI_QUOTE_(text) #text
#define PREJNI_LABEL_(prefix, symbol) __asm__(PREJNI_QUOTE_(prefix) #symbol)
/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are a type and names */
#ifndef _WIN32
#define PREJNI_SHARED_(type, name, symbol)                                                         \
    extern type name PREJNI_LABEL_(__USER_LABEL_PREFIX__, symbol);                                 \
    __attribute__((weak)) PREJNI_HIDDEN_ type name
#elif defined(__cplusplus)
#define PREJNI_SHARED_(type, name, symbol)                                                         \
    extern "C" {                                                                                   \
    __attribute__((selectany)) type symbol = {};                                                   \
    }                                                                                              \
    __attribute__((unused)) static constexpr type &name = symbol
#else
#define PREJNI_SHARED_(type, name, symbol)                                                         \
    extern type name PREJNI_LABEL_(__USER_LABEL_PREFIX__, symbol);                                 \
    __attribute__((common)) type name
#endif
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
