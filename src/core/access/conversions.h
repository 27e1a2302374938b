/* The list of a method's parameters, which its row points to. */
#ifndef PJ_CORE_ACCESS_CONVERSIONS_H
#define PJ_CORE_ACCESS_CONVERSIONS_H

#include <prejni/members.h>

/* How many entries the lists of all the methods and constructors among these take. */
size_t pj_parameter_entries(const prejni_member *members, size_t count);

/* Writes a method's list at `room`, and returns where it ends. */
prejni_parameter_ *pj_store_parameters(uint64_t bits, const char *descriptor,
                                       prejni_parameter_ *room);

#endif
