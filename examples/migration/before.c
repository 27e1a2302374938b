/* The binding in plain JNI. */
#include <jni.h>
#include <stdio.h>

static void throw_new(JNIEnv *env, const char *class_name, const char *message) {
    jclass klass = (*env)->FindClass(env, class_name);
    if (klass != NULL) {
        (*env)->ThrowNew(env, klass, message);
    }
}

JNIEXPORT void JNICALL Java_com_example_Counter_add(JNIEnv *env, jobject self, jbyteArray amounts,
                                                    jint offset, jint length) {
    if (offset < 0 || length < 0 || length > (*env)->GetArrayLength(env, amounts) - offset) {
        throw_new(env, "java/lang/IndexOutOfBoundsException", "no such range");
        return;
    }
    jclass klass = (*env)->GetObjectClass(env, self);
    jfieldID total = (*env)->GetFieldID(env, klass, "total", "J");
    if (total == NULL) {
        return;
    }
    jmethodID on_change = (*env)->GetMethodID(env, klass, "onChange", "(J)V");
    if (on_change == NULL) {
        return;
    }

    jlong now = (*env)->GetLongField(env, self, total);
    jbyte *bytes = (*env)->GetPrimitiveArrayCritical(env, amounts, NULL);
    if (bytes == NULL) {
        return;
    }
    for (jint i = 0; i < length; i++) {
        now += bytes[offset + i];
    }
    (*env)->ReleasePrimitiveArrayCritical(env, amounts, bytes, JNI_ABORT);
    if (now < 0) {
        throw_new(env, "java/lang/ArithmeticException", "the total would be negative");
        return;
    }
    (*env)->SetLongField(env, self, total, now);
    (*env)->CallVoidMethod(env, self, on_change, now);
}

JNIEXPORT jstring JNICALL Java_com_example_Counter_title(JNIEnv *env, jclass klass, jstring name) {
    (void)klass;
    const char *text = (*env)->GetStringUTFChars(env, name, NULL);
    if (text == NULL) {
        return NULL;
    }
    char title[64];
    snprintf(title, sizeof title, "Counting %s", text);
    (*env)->ReleaseStringUTFChars(env, name, text);
    return (*env)->NewStringUTF(env, title);
}
