#include "core/access/agent_link.h"

#include "core/os/os.h"

#include <prejni/fields.h>

#include <pthread.h>
#include <stdatomic.h>

prejni_gate_link_ prejni_gate_;

static _Atomic(const pj_agent *) agent;

const pj_agent *pj_known_agent(void) {
    return atomic_load_explicit(&agent, memory_order_acquire);
}

const pj_agent *pj_find_agent(void) {
    const pj_agent *found = pj_known_agent();
    if (found != NULL) {
        return found;
    }
    pj_agent_entry *entry = (pj_agent_entry *)pj_find_loaded(PJ_AGENT_SONAME, PJ_AGENT_ENTRY);
    found = entry == NULL ? NULL : entry(PJ_AGENT_VERSION);
    if (found != NULL) {
        atomic_store_explicit(&agent, found, memory_order_release);
    }
    return found;
}

static void copy_gate(void) {
    const prejni_gate_words_ *words = pj_known_agent()->gate;
    prejni_gate_ = (prejni_gate_link_){words->thread_state, words->polling_word, words->rseq,
                                       words->read_bit,     words->write_bit,    words};
}

void pj_link_gate(void) {
    static pthread_once_t copying = PTHREAD_ONCE_INIT;
    pthread_once(&copying, copy_gate);
}

const pj_jni_functions *pj_uncached_jni(JNIEnv *env) {
    const pj_agent *found = pj_known_agent();
    return found == NULL ? *env : found->uncached_jni(env);
}

char *prejni_enter_through_agent_(JNIEnv *env, jobject object) {
    return pj_known_agent()->enter_heap(env, object);
}

const char *prejni_why_not_direct(JNIEnv *env) {
    const pj_agent *found = pj_find_agent();
    return found == NULL ? "the agent is not loaded, or is of another version"
                         : found->why_not_direct(env);
}
