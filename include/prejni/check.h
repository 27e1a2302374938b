/* Lets "prejni check --table LIBRARY" see a table. A generated one needs nothing. */
#ifndef PREJNI_CHECK_H
#define PREJNI_CHECK_H

#include <prejni/members.h>

/* Only ELF leaves a weak symbol undefined unasked, and the command reads nothing else. */
#ifdef __ELF__

PREJNI_BEGIN_

/* Only the prejni command defines this; in any other process it is NULL. */
__attribute__((weak, visibility("default"))) void
prejni_offer_table_(const char *name, const prejni_member *members, size_t count);

PREJNI_END_

/*
 * Write PREJNI_CHECKABLE(members); at file scope, after an array of prejni_member. The library
 * exports nothing for it, and may have any number of them.
 */
#define PREJNI_CHECKABLE(members)                                                                  \
    __attribute__((constructor)) static void prejni_offer_##members##_(void) {                     \
        if (prejni_offer_table_ != NULL) {                                                         \
            prejni_offer_table_(#members, members, PREJNI_COUNT(members));                         \
        }                                                                                          \
    }                                                                                              \
    struct prejni_takes_semicolon_

#else
#define PREJNI_CHECKABLE(members) struct prejni_takes_semicolon_
#endif

#endif
