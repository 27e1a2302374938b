#include "cli/binding.h"

#include "cli/c_names.h"

#include <stdlib.h>
#include <string.h>

/* The string lives as long as the process. */
__attribute__((format(printf, 1, 2))) static const char *joined(const char *format, ...) {
    pj_text text = {0};
    va_list arguments;
    va_start(arguments, format);
    pj_text_vformat(&text, format, arguments);
    va_end(arguments);
    return pj_string(&text);
}

/* A method's choices: `start` and its name; and that with its parameters' types. */
static void offer_short_names(pj_c_name *c_name, const char *start, const char *name,
                              const char *descriptor) {
    pj_text text = {0};
    pj_text_add(&text, start);
    pj_text_append_plain_name(&text, name, strlen(name));
    c_name->choices[0] = pj_copy(pj_string(&text));
    pj_text_add_plain_parameters(&text, descriptor);
    c_name->choices[1] = pj_string(&text);
}

static const char *long_slot_name(const pj_found_member *member, bool needs_type) {
    pj_text text = {0};
    pj_text_add_member_identifier(&text, member, needs_type);
    return pj_string(&text);
}

static void check_peer(const pj_loader *loader, const char *class_name,
                       const pj_bound_member *member) {
    const pj_found_member *field = member->found;
    bool is_suited = strcmp(field->descriptor, "J") == 0 && !pj_is_static(field->modifiers);
    if (is_suited && pj_is_throwable(loader, member->mark.after_close)) {
        return;
    }
    pj_text message = {0};
    pj_text_add_dotted(&message, class_name);
    pj_text_add(&message, ": \"");
    pj_text_add_declaration(&message, field->name, field->descriptor);
    pj_text_add(&message, "\" cannot be a peer: ");
    if (is_suited) {
        pj_text_add_dotted(&message, member->mark.after_close);
    }
    pj_fail("%s%s", pj_string(&message),
            is_suited ? " is not a Throwable" : "that takes a long field which is not static");
}

static void add_members(const pj_binding *binding, pj_bound_class *klass,
                        const pj_found_members *members, pj_marks *marks,
                        pj_name_space *functions) {
    pj_name_space slots = {0};
    const char *start = joined("%s_%s_", binding->name, klass->identifier.chosen);
    klass->members = pj_new_array(members->count, sizeof *klass->members);
    for (size_t i = 0; i < members->count; i++) {
        const pj_found_member *found = &members->items[i];
        if (strcmp(found->name, "<clinit>") == 0) {
            continue;
        }
        pj_bound_member *member = &klass->members[klass->count++];
        member->found = found;
        member->mark = pj_marks_find(marks, klass->name, found->name, found->descriptor);
        pj_mark inherited = pj_marks_find(marks, found->holder, found->name, found->descriptor);
        member->mark.is_optional |= inherited.is_optional;
        if (member->mark.after_close == NULL) {
            member->mark.after_close = inherited.after_close;
        }
        member->slot.longest = long_slot_name(
            found, (i > 0 && pj_differ_only_in_type(found - 1, found)) ||
                       (i + 1 < members->count && pj_differ_only_in_type(found, found + 1)));
        pj_name_space_add(&slots, &member->slot);
        if (!pj_is_method(found->descriptor)) {
            if (member->mark.after_close != NULL) {
                check_peer(binding->loader, klass->name, member);
            }
            continue;
        }
        bool is_constructor = strcmp(found->name, "<init>") == 0;
        /* Without parameters, the long name is short already. */
        if (pj_parameters_length(found->descriptor) > strlen("()")) {
            offer_short_names(&member->slot, is_constructor ? "" : "m_",
                              is_constructor ? "init" : found->name, found->descriptor);
        }
        offer_short_names(&member->function, start, is_constructor ? "new" : found->name,
                          found->descriptor);
        member->function.longest =
            joined("%s_%s__%s", binding->name, klass->identifier.longest, member->slot.longest);
        pj_name_space_add(functions, &member->function);
    }
    pj_name_space_choose(&slots);
}

static void name_classes(pj_binding *binding, const pj_resolved *classes, pj_marks *marks) {
    pj_name_space identifiers = {0};
    for (size_t i = 0; i < classes->count; i++) {
        pj_bound_class *klass = &binding->classes[i];
        klass->name = classes->items[i].name;
        klass->is_optional = pj_marks_find(marks, klass->name, "", "").is_optional;
        pj_text longest = {0};
        pj_text_add_class_identifier(&longest, klass->name);
        klass->identifier.longest = pj_string(&longest);
        pj_text simple = {0};
        if (pj_text_add_short_class(&simple, klass->name)) {
            klass->identifier.choices[0] = pj_string(&simple);
        }
        pj_name_space_add(&identifiers, &klass->identifier);
    }
    pj_name_space_choose(&identifiers);
}

static bool natives_differ_only_in_type(const pj_native_method *a, const pj_native_method *b) {
    return strcmp(a->class_name, b->class_name) == 0 && strcmp(a->name, b->name) == 0 &&
           strncmp(a->descriptor, b->descriptor, pj_parameters_length(a->descriptor)) == 0;
}

static void add_native(const pj_binding *binding, pj_bound_native *native,
                       const pj_bound_class *klass, bool needs_type) {
    const pj_native_method *method = native->method;
    if (binding->has_java_names) {
        pj_text name = {0};
        pj_text_add_jni_function(&name, method->class_name, method->name,
                                 method->is_overloaded ? method->descriptor : NULL);
        if (needs_type) {
            pj_fail("%s would name two native methods that differ only in what they return; leave "
                    "--java-names out",
                    pj_string(&name));
        }
        native->function.longest = pj_string(&name);
        return;
    }
    offer_short_names(&native->function, joined("%s_", klass->identifier.chosen), method->name,
                      method->descriptor);
    const pj_found_member member = {.name = (char *)method->name,
                                    .descriptor = (char *)method->descriptor};
    native->function.longest =
        joined("%s__native_%s", klass->identifier.longest, long_slot_name(&member, needs_type));
}

static int by_class_name(const void *name, const void *klass) {
    return strcmp(name, ((const pj_bound_class *)klass)->name);
}

static void add_natives(pj_binding *binding, const pj_selection *selection,
                        pj_name_space *functions) {
    binding->natives = pj_new_array(selection->native_count, sizeof *binding->natives);
    for (size_t i = 0; i < selection->native_count; i++) {
        const pj_native_method *method = &selection->natives[i];
        const pj_bound_class *klass = bsearch(method->class_name, binding->classes, binding->count,
                                              sizeof *binding->classes, by_class_name);
        /* pj_inspect passes over a class with a primitive type's name. */
        if (klass == NULL) {
            pj_fail("the class %s cannot be named in a table", method->class_name);
        }
        pj_bound_native *native = &binding->natives[binding->native_count++];
        native->method = method;
        native->is_optional =
            pj_marks_find(selection->marks, klass->name, method->name, method->descriptor)
                .is_optional;
        add_native(binding, native, klass,
                   (i > 0 && natives_differ_only_in_type(method - 1, method)) ||
                       (i + 1 < selection->native_count &&
                        natives_differ_only_in_type(method, method + 1)));
        pj_name_space_add(functions, &native->function);
    }
}

pj_binding pj_binding_make(const pj_loader *loader, const pj_command_line *line,
                           const pj_resolved *classes, const pj_selection *selection) {
    pj_binding binding = {.loader = loader,
                          .name = line->name == NULL ? "ids" : line->name,
                          .has_java_names = line->java_names,
                          .classes = pj_new_array(classes->count, sizeof(pj_bound_class)),
                          .count = classes->count};
    name_classes(&binding, classes, selection->marks);
    pj_name_space functions = {0};
    for (size_t i = 0; i < classes->count; i++) {
        add_members(&binding, &binding.classes[i], &classes->items[i].members, selection->marks,
                    &functions);
    }
    add_natives(&binding, selection, &functions);
    pj_name_space_choose(&functions);
    return binding;
}
