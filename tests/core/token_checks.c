/* Compiles as C and as C++; with any MISTAKE from 1 to 3 it must not. */
#include <prejni/prejni.h>

void *use_tokens(JNIEnv *env, prejni_callbacks *set, prejni_dispatcher *dispatcher, jobject target,
                 prejni_method method, jlong from_java, void *user_data) {
    prejni_callback_token to_method = prejni_callback_add(env, set, target, method, 0);
    prejni_dispatch_token to_lambda = (prejni_dispatch_token)from_java;
    prejni_token untyped = prejni_callback_add(env, set, target, method, 0);

    prejni_callback_call(set, to_method, NULL, NULL);
    prejni_callback_call(set, untyped, NULL, NULL);
    prejni_callback_cancel(set, user_data);
    prejni_callback_cancel(set, NULL);
    prejni_dispatch(dispatcher, to_lambda, 1, 2, 3, NULL);
    prejni_dispatch(dispatcher, (prejni_token)from_java, 1, 2, 3, NULL);
    prejni_dispatch(dispatcher, user_data, 1, 2, 3, NULL);
#if MISTAKE == 1
    prejni_callback_call(set, to_lambda, NULL, NULL);
#elif MISTAKE == 2
    prejni_callback_cancel(set, to_lambda);
#elif MISTAKE == 3
    prejni_dispatch(dispatcher, to_method, 1, 2, 3, NULL);
#endif
    return to_method;
}
