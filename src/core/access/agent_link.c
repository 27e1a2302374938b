#include "core/access/agent_link.h"

#include "core/os/os.h"

#include <prejni/fields.h>

#include <pthread.h>
#include <stdatomic.h>

ptrdiff_t prejni_gate_offset_;

static _Atomic(const pj_agent *) agent;
/* Written before `agent`. An older agent's pj_agent ends before the members of this version. */
static bool is_current;
static pthread_mutex_t publishing = PTHREAD_MUTEX_INITIALIZER;

const pj_agent *pj_known_agent(void) {
    return atomic_load_explicit(&agent, memory_order_acquire);
}

const pj_agent *pj_find_agent(void) {
    const pj_agent *found = pj_known_agent();
    if (found != NULL) {
        return found;
    }
    pj_agent_entry *entry = (pj_agent_entry *)pj_find_loaded(PJ_AGENT_SONAME, PJ_AGENT_ENTRY);
    if (entry == NULL) {
        return NULL;
    }
    /* In this order, an agent that starts between the two is not taken for an old one. */
    found = entry(1);
    const pj_agent *current = found == NULL ? NULL : entry(PJ_AGENT_VERSION);
    found = current == NULL ? found : current;
    pthread_mutex_lock(&publishing);
    if (found != NULL && pj_known_agent() == NULL) {
        is_current = current != NULL;
        prejni_gate_offset_ = found->gate_offset();
        atomic_store_explicit(&agent, found, memory_order_release);
    }
    pthread_mutex_unlock(&publishing);
    return found;
}

bool pj_agent_find_class(JNIEnv *env, const char *name, jclass *klass, jobject *loader) {
    const pj_agent *found = pj_known_agent();
    return found != NULL && is_current && found->find_class(env, name, klass, loader);
}

void prejni_join_gate_(void) {
    pj_known_agent()->join_gate();
}

const char *prejni_why_not_direct(JNIEnv *env) {
    const pj_agent *found = pj_find_agent();
    return found == NULL ? "the agent is not loaded, or is too old" : found->refusal(env);
}
