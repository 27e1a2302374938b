/* Writes down what the walker hands over. */
#include "check.h"

typedef struct {
    FILE *out;
    jobjectArray array;
    jsize next;
    jsize stop_at;
} walk;

#define PRINT_CASE(name, c_type, Name, TYPE, letter)                                               \
    case PREJNI_TYPE_##TYPE:                                                                       \
        fprintf(state->out, #name);                                                                \
        number = (long double)argument->value.letter;                                              \
        break;

static bool print(JNIEnv *env, const prejni_argument *argument, void *data) {
    walk *state = data;
    CHECK(argument->index == state->next++);
    long double number = 0;
    switch (argument->type) {
        PREJNI_PRIMITIVES(PRINT_CASE)
    default:
        fputs(argument->kind == PREJNI_ARGUMENT_NULL ? "null" : "object", state->out);
    }
    if (argument->kind == PREJNI_ARGUMENT_BOXED) {
        fprintf(state->out, "=%.19Lg", number);
    } else {
        jobject element = (*env)->GetObjectArrayElement(env, state->array, argument->index);
        CHECK((*env)->IsSameObject(env, element, argument->value.l));
        (*env)->DeleteLocalRef(env, element);
    }
    if (argument->kind == PREJNI_ARGUMENT_ARRAY) {
        fprintf(state->out, "[%d]", argument->length);
    }
    fputc(' ', state->out);
    return argument->index != state->stop_at;
}

NATIVE(jstring, Arguments_walk)(JNIEnv *env, jclass self, jobjectArray array, jint stop_at) {
    (void)self;
    char *text = NULL;
    size_t size = 0;
    walk state = {open_memstream(&text, &size), array, 0, stop_at};
    prejni_status status = prejni_walk_arguments(env, array, print, &state);
    fputs(prejni_status_text(status), state.out);
    fclose(state.out);
    jstring result = status == PREJNI_EXCEPTION ? NULL : (*env)->NewStringUTF(env, text);
    free(text);
    return result;
}
