#include "ids.h"

PREJNI_ON_LOAD(ids, NULL, NULL);

void JNICALL Tally_add(JNIEnv *env, jobject self, jint amount) {
    jlong total = prejni_get_long(env, self, ids.Tally.f_total) + amount;
    prejni_set_long(env, self, ids.Tally.f_total, total);
    if (total > prejni_get_long_constant(env, ids.Tally.f_LIMIT)) {
        ids_Tally_onOverflow(env, self, total);
    }
}
