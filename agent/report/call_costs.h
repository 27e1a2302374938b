/*
 * What JNI adds to a call into Java. A clock around the program's own calls would count the callee
 * too, so this times calls of methods that do next to nothing.
 */
#ifndef PJ_AGENT_REPORT_CALL_COSTS_H
#define PJ_AGENT_REPORT_CALL_COSTS_H

#include "jni_functions.h"

/* In nanoseconds; 0 if it could not be measured. */
typedef struct {
    double served;
    double in_vm;
} pj_call_cost;

typedef struct {
    pj_call_cost instance;
    pj_call_cost static_method;
    pj_call_cost constructor;
} pj_call_costs;

/*
 * Gives the compiler time to see to those methods, and does all that allocates, since the heap may
 * be full when the program ends. Called once. `vm` must last, and so must `direct`, which is NULL
 * if no call is served. Leaves no exception.
 */
void pj_call_costs_start(JNIEnv *env, const jniNativeInterface *vm,
                         const jniNativeInterface *direct);

/* Takes about a millisecond. */
pj_call_costs pj_call_costs_measure(JNIEnv *env);

/* NULL unless the function is a form of Call...Method or NewObject. */
const pj_call_cost *pj_call_cost_of(const pj_call_costs *costs, pj_slot slot);

#endif
