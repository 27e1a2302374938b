#include "jni_functions.h"

#define NAME(Name, ...) [PJ_SLOT_##Name] = #Name,
#define NAMES_OF_CALL(Name, ...) NAME(Name, ) NAME(Name##V, ) NAME(Name##A, )

const char *pj_slot_name(pj_slot slot) {
    /* clang-format off */
    static const char *const names[PJ_SLOTS] = {
        PJ_PLAIN_FUNCTIONS(NAME)
        PJ_NEWER_FUNCTIONS(NAME)
        PJ_LOOKUP_NAMES(NAME)
        PJ_CALL_FUNCTIONS(NAMES_OF_CALL)
    };
    /* clang-format on */
    return names[slot];
}

pj_slot pj_lookup_slot(pj_lookup_function function) {
    static const pj_slot slots[PJ_LOOKUP_FUNCTIONS] = {PJ_LOOKUP_NAMES(PJ_NEXT_SLOT)};
    return slots[function];
}
