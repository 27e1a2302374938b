#include "cli/throwable.h"

#include "members/hierarchy.h"

void pj_check_throwable(const pj_loader *loader, const char *source, const char *class_name,
                        bool is_error, pj_findings *findings) {
    const pj_jvm *jvm = &loader->jvm;
    jclass klass;
    if (!pj_is_throwable(loader, class_name) ||
        pj_load_class(loader, class_name, &klass, NULL) != PJ_CLASS_PREPARED) {
        return;
    }
    pj_hierarchy methods = {
        .jvmti = jvm->jvmti, .env = jvm->env, .klass = klass, .order = PJ_METHOD_ORDER};
    pj_suggestion wanted = {"<init>", "(Ljava/lang/String;)V", .is_method = true};
    bool has_it = pj_hierarchy_find(&methods, wanted.name, wanted.descriptor, false) != NULL;
    jint modifiers = 0;
    pj_jvm_expect(jvm, !methods.failed &&
                           (*jvm->jvmti)->GetClassModifiers(jvm->jvmti, klass, &modifiers) ==
                               JVMTI_ERROR_NONE);
    if (!has_it && (modifiers & JVM_ACC_ABSTRACT) == 0) {
        pj_hierarchy_suggest(&methods, &wanted);
        pj_text message = {0};
        pj_text member = {0};
        pj_text_add_dotted(&message, class_name);
        pj_text_add_missing(&message, &wanted);
        pj_text_add(&message, "; prejni_throw cannot throw it");
        pj_text_add_wanted(&member, &wanted);
        pj_note(findings, (pj_problem){PJ_CANNOT_THROW, pj_string(&message), source, class_name,
                                       pj_string(&member), wanted.nearest.data, is_error});
    }
    pj_hierarchy_free(&methods);
    (*jvm->env)->DeleteLocalRef(jvm->env, klass);
}
