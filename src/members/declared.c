#include "members/declared.h"

#include "manifest/names.h"
#include "support/spelling.h"

#include <string.h>

static void release(jvmtiEnv *jvmti, void *memory) {
    (*jvmti)->Deallocate(jvmti, memory);
}

bool pj_each_declared_field(jvmtiEnv *jvmti, jclass holder, pj_declared_visitor *visit,
                            void *context) {
    jint count = 0;
    jfieldID *ids = NULL;
    bool fine = (*jvmti)->GetClassFields(jvmti, holder, &count, &ids) == JVMTI_ERROR_NONE;
    for (jint i = 0; fine && i < count; i++) {
        char *name = NULL;
        char *descriptor = NULL;
        jint modifiers = 0;
        fine = (*jvmti)->GetFieldModifiers(jvmti, holder, ids[i], &modifiers) == JVMTI_ERROR_NONE &&
               (*jvmti)->GetFieldName(jvmti, holder, ids[i], &name, &descriptor, NULL) ==
                   JVMTI_ERROR_NONE;
        if (fine) {
            visit(context, &(pj_declared){holder, name, descriptor, ids[i], modifiers});
        }
        release(jvmti, name);
        release(jvmti, descriptor);
    }
    release(jvmti, ids);
    return fine;
}

bool pj_each_declared_method(jvmtiEnv *jvmti, jclass holder, pj_declared_visitor *visit,
                             void *context) {
    jint count = 0;
    jmethodID *ids = NULL;
    bool fine = (*jvmti)->GetClassMethods(jvmti, holder, &count, &ids) == JVMTI_ERROR_NONE;
    for (jint i = 0; fine && i < count; i++) {
        char *name = NULL;
        char *descriptor = NULL;
        jint modifiers = 0;
        fine = (*jvmti)->GetMethodModifiers(jvmti, ids[i], &modifiers) == JVMTI_ERROR_NONE &&
               (*jvmti)->GetMethodName(jvmti, ids[i], &name, &descriptor, NULL) == JVMTI_ERROR_NONE;
        if (fine) {
            visit(context, &(pj_declared){holder, name, descriptor, ids[i], modifiers});
        }
        release(jvmti, name);
        release(jvmti, descriptor);
    }
    release(jvmti, ids);
    return fine;
}

/* Appends `raw` in printable form and frees it. */
static void add_and_free(pj_text *text, pj_text *raw) {
    const char *string = pj_text_string(raw);
    pj_text_add_printable(text, string == NULL ? "" : string);
    text->failed |= raw->failed;
    pj_text_free(raw);
}

/* Appends the type that starts at `type`, and returns its end or NULL. */
static const char *add_type(pj_text *text, const char *type) {
    const char *end = pj_skip_type(type);
    pj_text descriptor = {0};
    pj_text spelled = {0};
    pj_text_append(&descriptor, type, end == NULL ? 0 : (size_t)(end - type));
    pj_text_add_descriptor(&spelled, descriptor.failed ? "" : pj_text_string(&descriptor));
    spelled.failed |= descriptor.failed;
    add_and_free(text, &spelled);
    pj_text_free(&descriptor);
    return end;
}

void pj_text_add_parameters(pj_text *text, const char *descriptor) {
    pj_text_add(text, "(");
    for (const char *type = descriptor + 1; type != NULL && *type != ')';) {
        pj_text_add(text, type == descriptor + 1 ? "" : ", ");
        type = add_type(text, type);
    }
    pj_text_add(text, ")");
}

/* A class's name may hold a ")", so the parameters have to be walked. */
static const char *result_type(const char *descriptor) {
    const char *type = descriptor + 1;
    while (type != NULL && *type != ')') {
        type = pj_skip_type(type);
    }
    return type == NULL ? "" : type + 1;
}

void pj_text_add_declaration(pj_text *text, const char *name, const char *descriptor) {
    bool is_method = pj_is_method(descriptor);
    if (!is_method || strcmp(name, "<init>") != 0) {
        add_type(text, is_method ? result_type(descriptor) : descriptor);
        pj_text_add(text, " ");
    }
    pj_text_add_printable(text, name);
    if (is_method) {
        pj_text_add_parameters(text, descriptor);
    }
}

void pj_text_add_dotted(pj_text *text, const char *class_name) {
    pj_text dotted = {0};
    pj_text_append_replacing(&dotted, class_name, strlen(class_name), '/', '.');
    add_and_free(text, &dotted);
}
