/* The header's typed calls into Java, and its native methods. */
#include "cli/c_names.h"
#include "cli/formats.h"

#include <string.h>

/* The type's name in the library's functions: "int", "void" or "object". */
static void add_type_word(pj_text *text, const char *type) {
    if (*type == 'L' || *type == '[') {
        pj_text_add(text, "object");
    } else {
        pj_text_write_type(text, type, pj_text_append);
    }
}

/* The type that "javac -h" gives; C++ tells them apart. */
static void add_c_type(pj_text *text, const pj_binding *binding, const char *type) {
    pj_text_add(text, *type == 'V' ? "" : "j");
    if (*type != 'L') {
        add_type_word(text, type + (*type == '['));
        pj_text_add(text, *type == '[' ? "Array" : "");
        return;
    }
    pj_text name = {0};
    pj_text_append(&name, type + 1, strcspn(type + 1, ";"));
    const char *class_name = pj_string(&name);
    pj_text_add(text, strcmp(class_name, "java/lang/String") == 0    ? "string"
                      : strcmp(class_name, "java/lang/Class") == 0   ? "class"
                      : pj_is_throwable(binding->loader, class_name) ? "throwable"
                                                                     : "object");
    pj_text_free(&name);
}

static void add_parameters(pj_text *text, const pj_binding *binding, const char *descriptor,
                           bool with_names) {
    size_t count = 0;
    for (const char *type = descriptor + 1; *type != ')'; type = pj_skip_type(type)) {
        pj_text_add(text, ", ");
        add_c_type(text, binding, type);
        if (with_names) {
            pj_text_format(text, " p%zu_", count++);
        }
    }
}

/* The Java declaration, above its function. */
static void add_comment(pj_text *text, const char *class_name, const char *name,
                        const char *descriptor, bool is_static) {
    pj_text_add(text, "\n/* ");
    pj_text_write_class(text, class_name, strlen(class_name), pj_text_append_plain_name);
    pj_text_add(text, is_static ? ": static " : ": ");
    pj_text_write_declaration(text, name, descriptor, pj_text_append_plain_name);
    pj_text_add(text, " */\n");
}

/* Fills `values_`, unless there is no parameter. */
static bool add_arguments(pj_text *text, const char *descriptor) {
    pj_text stores = {0};
    size_t count = 0;
    for (const char *type = descriptor + 1; *type != ')'; type = pj_skip_type(type), count++) {
        /* A member of jvalue has the descriptor's letter, in lower case. */
        pj_text_format(&stores, "    values_[%1$zu].%2$c = p%1$zu_;\n", count,
                       *type == '[' ? 'l' : *type - 'A' + 'a');
    }
    if (count > 0) {
        pj_text_format(text, "    jvalue values_[%zu];\n%s", count, pj_string(&stores));
    }
    pj_text_free(&stores);
    return count > 0;
}

/* Its own variables end in "_", so that they hide no table's name. */
static void add_caller(pj_text *text, const pj_binding *binding, const pj_bound_class *klass,
                       const pj_bound_member *member) {
    const pj_found_member *method = member->found;
    bool is_constructor = strcmp(method->name, "<init>") == 0;
    bool is_static = pj_is_static(method->modifiers);
    bool has_object = !is_constructor && !is_static;
    pj_text made = {0};
    pj_text_format(&made, "L%s;", klass->name);
    const char *result = is_constructor ? pj_string(&made) : pj_last_type(method->descriptor);

    add_comment(text, klass->name, method->name, method->descriptor, is_static);
    pj_text_add(text, "PREJNI_INLINE_ ");
    add_c_type(text, binding, result);
    pj_text_format(text, " %s(JNIEnv *env_%s", member->function.chosen,
                   has_object ? ", jobject self_" : "");
    add_parameters(text, binding, method->descriptor, true);
    pj_text_add(text, ") {\n");
    bool has_arguments = add_arguments(text, method->descriptor);
    pj_text_add(text, *result == 'V' ? "    " : "    return ");
    if (*result == 'L' || *result == '[') {
        pj_text_add(text, "(");
        add_c_type(text, binding, result);
        pj_text_add(text, ")");
    }
    if (is_constructor) {
        pj_text_add(text, "prejni_new");
    } else {
        pj_text_add(text, is_static ? "prejni_call_static_" : "prejni_call_");
        add_type_word(text, result);
    }
    pj_text_format(text, "_a(env_, %s%s.%s.%s, %s);\n}\n", has_object ? "self_, " : "",
                   binding->name, klass->identifier.longest, member->slot.longest,
                   has_arguments ? "values_" : "NULL");
    pj_text_free(&made);
}

void pj_text_add_c_callers(pj_text *text, const pj_binding *binding) {
    for (size_t c = 0; c < binding->count; c++) {
        const pj_bound_class *klass = &binding->classes[c];
        for (size_t i = 0; i < klass->count; i++) {
            if (pj_is_method(klass->members[i].found->descriptor)) {
                add_caller(text, binding, klass, &klass->members[i]);
            }
        }
    }
}

/* A Java_ function is as visible as its definition makes it. */
static void add_prototype(pj_text *text, const pj_binding *binding, const pj_bound_native *native) {
    const pj_native_method *method = native->method;
    add_comment(text, method->class_name, method->name, method->descriptor, method->is_static);
    pj_text_add(text, binding->has_java_names ? "" : "PREJNI_HIDDEN_ ");
    add_c_type(text, binding, pj_last_type(method->descriptor));
    pj_text_format(text, " JNICALL %s(JNIEnv *, %s", native->function.chosen,
                   method->is_static ? "jclass" : "jobject");
    add_parameters(text, binding, method->descriptor, false);
    pj_text_add(text, ");\n");
}

static void add_native_row(pj_text *text, const pj_bound_native *native) {
    const pj_native_method *method = native->method;
    pj_text_format(text, " \\\n    PREJNI_%sNATIVE(%s", method->is_static ? "STATIC_" : "",
                   native->function.chosen);
    pj_text_add_row_end(text,
                        (const char *[]){method->class_name, method->name, method->descriptor},
                        native->is_optional);
}

void pj_text_add_c_natives(pj_text *text, const pj_binding *binding) {
    if (binding->native_count > 0) {
        pj_text_add(text,
                    "\n/* The native methods, for the binding to define. */\nPREJNI_BEGIN_\n");
        for (size_t i = 0; i < binding->native_count; i++) {
            add_prototype(text, binding, &binding->natives[i]);
        }
        pj_text_add(text, "\nPREJNI_END_\n");
    }
    pj_text_format(text,
                   "\n/* The rows of an array of prejni_native. PREJNI_ON_LOAD(%1$s, NULL, NULL); "
                   "uses them. */\n"
                   "#define %1$s_natives",
                   binding->name);
    for (size_t i = 0; i < binding->native_count; i++) {
        add_native_row(text, &binding->natives[i]);
    }
    pj_text_add(text, "\n");
}
