/* The header's struct of handles, and the array of members that fills it. */
#include "cli/c_names.h"
#include "cli/formats.h"
#include "support/table_rules.h"

#include <inttypes.h>
#include <string.h>

/* The structs of slots and the array of members grow side by side. */
typedef struct {
    const char *name;
    pj_text class_structs;
    pj_text classes;
    pj_text rows;
    size_t count;
    const pj_bound_class *klass;
} c_table;

/* Where a slot has two names, they are a union. */
static void add_row(c_table *out, const char *macro, const char *type, const pj_c_name *slot,
                    const char *name, const char *last, bool is_optional) {
    if (slot->chosen == slot->longest) {
        pj_text_format(&out->class_structs, "    %s %s;\n", type, slot->longest);
    } else {
        pj_text_format(&out->class_structs, "    union { %s %s, %s; };\n", type, slot->longest,
                       slot->chosen);
    }
    pj_text_format(&out->rows, "    %s(&%s.%s.%s", macro, out->name, out->klass->identifier.longest,
                   slot->longest);
    pj_text_add_row_end(&out->rows, (const char *[]){out->klass->name, name, last}, is_optional);
    pj_text_add(&out->rows, "\n");
    out->count++;
}

static void add_field(c_table *out, const pj_bound_member *member) {
    const pj_found_member *field = member->found;
    bool is_object = field->descriptor[1] != '\0';
    bool is_constant = pj_is_constant(out->klass->name, field->modifiers);
    pj_text type = {0};
    pj_text_add(&type,
                pj_is_static(field->modifiers) && !is_constant ? "prejni_static_" : "prejni_");
    if (is_object) {
        pj_text_add(&type, "object");
    } else {
        pj_text_write_type(&type, field->descriptor, pj_text_append);
    }
    pj_text_add(&type, is_constant ? "_constant" : "_field");
    add_row(out, is_object ? "PREJNI_OBJECT_FIELD" : "PREJNI_FIELD", pj_string(&type),
            &member->slot, field->name, is_object ? field->descriptor : NULL,
            member->mark.is_optional);
    pj_text_free(&type);
}

static void add_member(c_table *out, const pj_bound_member *member) {
    const pj_found_member *found = member->found;
    bool is_optional = member->mark.is_optional;
    if (strcmp(found->name, "<init>") == 0 && pj_is_method(found->descriptor)) {
        add_row(out, "PREJNI_CONSTRUCTOR", "prejni_constructor", &member->slot, NULL,
                found->descriptor, is_optional);
    } else if (pj_is_method(found->descriptor)) {
        add_row(out, "PREJNI_METHOD",
                pj_is_static(found->modifiers) ? "prejni_static_method" : "prejni_method",
                &member->slot, found->name, found->descriptor, is_optional);
    } else if (member->mark.after_close != NULL) {
        add_row(out, "PREJNI_COUNTED_PEER", "prejni_counted_peer", &member->slot, found->name,
                member->mark.after_close, is_optional);
        /* The exception's class is a second row. */
        out->count++;
    } else {
        add_field(out, member);
    }
}

static void add_class(c_table *out, const pj_bound_class *klass) {
    pj_c_name slot = {.longest = "klass"};
    slot.chosen = slot.longest;
    out->klass = klass;
    const pj_c_name *identifier = &klass->identifier;
    pj_text_format(&out->class_structs, "\nstruct %s_%s_handles {\n", out->name,
                   identifier->longest);
    add_row(out, "PREJNI_CLASS", "prejni_class", &slot, NULL, NULL, klass->is_optional);
    for (size_t i = 0; i < klass->count; i++) {
        add_member(out, &klass->members[i]);
    }
    pj_text_add(&out->class_structs, "};\n");
    if (identifier->chosen == identifier->longest) {
        pj_text_format(&out->classes, "    struct %1$s_%2$s_handles %2$s;\n", out->name,
                       identifier->longest);
        return;
    }
    /* A class may be called EOF, or Status beside Xlib. */
    pj_text_format(&out->classes,
                   "    union {\n"
                   "        struct %1$s_%2$s_handles %2$s;\n"
                   "#ifndef %3$s\n"
                   "        struct %1$s_%2$s_handles %3$s;\n"
                   "#endif\n"
                   "    };\n",
                   out->name, identifier->longest, identifier->chosen);
}

void pj_text_add_c_table(pj_text *text, const pj_binding *binding) {
    c_table out = {.name = binding->name};
    for (size_t i = 0; i < binding->count; i++) {
        add_class(&out, &binding->classes[i]);
    }
    if (out.count == 0) {
        /* C has no empty struct or array. */
        pj_text_add(&out.classes, "    char empty;\n");
        pj_text_add(&out.rows, "    {NULL, 0, 0, NULL, NULL, NULL},\n");
    }
    pj_text_format(
        text,
        "%3$s"
        "\n"
        "typedef struct {\n"
        "%4$s"
        "} %1$s_handles;\n"
        "\n"
        "/* Every file that includes this shares one copy. The symbol keeps other tables apart. "
        "*/\n"
        "PREJNI_SHARED_(%1$s_handles, %1$s, prejni_generated_%1$s_%2$016" PRIx64 ");\n"
        "\n"
        "/* prejni_bind(vm, %1$s_members, %1$s_count, &table) fills the handles. */\n"
        "enum { %1$s_count = %6$zu };\n"
        "__attribute__((unused)) static const prejni_member %1$s_members[] = {\n"
        "%5$s"
        "};\n",
        out.name, pj_hash_text(&out.class_structs) * 31 + pj_hash_text(&out.rows),
        pj_string(&out.class_structs), pj_string(&out.classes), pj_string(&out.rows), out.count);
    if (out.count > 0) {
        pj_text_format(text,
                       "/* Under a second name, so that a source file may mark it too. */\n"
                       "#define %1$s_generated %1$s_members\n"
                       "PREJNI_CHECKABLE(%1$s_generated);\n"
                       "#undef %1$s_generated\n",
                       out.name);
    }
    pj_text_free(&out.class_structs);
    pj_text_free(&out.classes);
    pj_text_free(&out.rows);
}
