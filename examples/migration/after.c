/* The same binding on prejni. CMakeLists.txt has ids.h generated. */
#include "ids.h"

#include <stdio.h>

PREJNI_ON_LOAD(ids, NULL, NULL);

void JNICALL Counter_add(JNIEnv *env, jobject self, jbyteArray amounts, jint offset, jint length) {
    jlong now = prejni_get_long(env, self, ids.Counter.f_total);
    prejni_span span = prejni_byte_span(amounts, offset, length, PREJNI_READ | PREJNI_CRITICAL);
    if (!prejni_acquire(env, &span, 1)) {
        return;
    }
    for (size_t i = 0; i < span.length; i++) {
        now += ((const jbyte *)span.data)[i];
    }
    prejni_release(env, &span, 1);
    if (now < 0) {
        prejni_throw(env, ids.ArithmeticException.klass, "the total would be negative");
        return;
    }
    prejni_set_long(env, self, ids.Counter.f_total, now);
    ids_Counter_onChange(env, self, now);
}

jstring JNICALL Counter_title(JNIEnv *env, jclass klass, jstring name) {
    (void)klass;
    char *text = prejni_to_utf8(env, name, NULL);
    if (text == NULL) {
        return NULL;
    }
    char title[64];
    snprintf(title, sizeof title, "Counting %s", text);
    prejni_free_utf8(text);
    return prejni_new_string(env, title, PREJNI_NUL_TERMINATED);
}
