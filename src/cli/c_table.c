#include "cli/c_names.h"
#include "cli/formats.h"
#include "members/declared.h"
#include "support/table_rules.h"

#include <inttypes.h>
#include <string.h>

/* The struct of slots and the array of members grow side by side. */
typedef struct {
    pj_text slots;
    pj_text rows;
    size_t count;
    /* The current class, and the expression for its slots. */
    const char *class_name;
    pj_text class_slots;
} c_table;

static void add_row(c_table *out, const char *macro, const char *type, const char *slot,
                    const char *name, const char *descriptor) {
    pj_text_format(&out->slots, "        %s %s;\n", type, slot);
    pj_text_format(&out->rows, "    %s(&%s.%s", macro, pj_string(&out->class_slots), slot);
    const char *arguments[] = {out->class_name, name, descriptor};
    for (size_t i = 0; i < sizeof arguments / sizeof *arguments; i++) {
        if (arguments[i] != NULL) {
            pj_text_add(&out->rows, ", ");
            pj_text_add_c_string(&out->rows, arguments[i]);
        }
    }
    pj_text_add(&out->rows, "),\n");
    out->count++;
}

static void add_field(c_table *out, const pj_found_member *field, const char *slot) {
    bool is_object = field->descriptor[1] != '\0';
    bool is_constant = pj_is_constant(out->class_name, field->modifiers);
    pj_text type = {0};
    pj_text_add(&type,
                pj_is_static(field->modifiers) && !is_constant ? "prejni_static_" : "prejni_");
    if (is_object) {
        pj_text_add(&type, "object");
    } else {
        pj_text_write_type(&type, field->descriptor, pj_text_append);
    }
    pj_text_add(&type, is_constant ? "_constant" : "_field");
    add_row(out, is_object ? "PREJNI_OBJECT_FIELD" : "PREJNI_FIELD", pj_string(&type), slot,
            field->name, is_object ? field->descriptor : NULL);
    pj_text_free(&type);
}

static void add_member(c_table *out, const pj_found_member *member, bool needs_type) {
    pj_text identifier = {0};
    pj_text_add_member_identifier(&identifier, member, needs_type);
    const char *slot = pj_string(&identifier);
    if (!pj_is_method(member->descriptor)) {
        add_field(out, member, slot);
    } else if (strcmp(member->name, "<init>") == 0) {
        add_row(out, "PREJNI_CONSTRUCTOR", "prejni_constructor", slot, NULL, member->descriptor);
    } else if (strcmp(member->name, "<clinit>") != 0) {
        add_row(out, "PREJNI_METHOD",
                pj_is_static(member->modifiers) ? "prejni_static_method" : "prejni_method", slot,
                member->name, member->descriptor);
    }
    pj_text_free(&identifier);
}

static void add_class(c_table *out, const pj_resolved_class *klass, const char *name) {
    out->class_name = klass->name;
    pj_text_clear(&out->class_slots);
    pj_text_format(&out->class_slots, "%s.", name);
    pj_text_add_class_identifier(&out->class_slots, klass->name);
    pj_text_add(&out->slots, "    struct {\n");
    add_row(out, "PREJNI_CLASS", "prejni_class", "klass", NULL, NULL);
    const pj_found_member *members = klass->members.items;
    for (size_t i = 0; i < klass->members.count; i++) {
        add_member(out, &members[i],
                   (i > 0 && pj_differ_only_in_type(&members[i - 1], &members[i])) ||
                       (i + 1 < klass->members.count &&
                        pj_differ_only_in_type(&members[i], &members[i + 1])));
    }
    pj_text_format(&out->slots, "    } %s;\n", pj_string(&out->class_slots) + strlen(name) + 1);
}

/* FNV-1a. */
static uint64_t add_to_hash(uint64_t hash, const pj_text *text) {
    for (const char *at = pj_string(text); *at != '\0'; at++) {
        hash = (hash ^ (unsigned char)*at) * 0x100000001b3U;
    }
    return hash;
}

void pj_text_add_c_table(pj_text *text, const pj_resolved *classes, const char *name) {
    c_table out = {0};
    for (size_t i = 0; i < classes->count; i++) {
        add_class(&out, &classes->items[i], name);
    }
    if (out.count == 0) {
        /* C has no empty struct or array. */
        pj_text_add(&out.slots, "    char empty;\n");
        pj_text_add(&out.rows, "    {NULL, 0, 0, NULL, NULL, NULL},\n");
    }
    uint64_t hash = add_to_hash(add_to_hash(0xcbf29ce484222325U, &out.slots), &out.rows);
    pj_text_format(
        text,
        "/* Written by \"prejni generate\". Change the manifest or the classes, not this file. */\n"
        "#ifndef PREJNI_GENERATED_%1$s_%2$016" PRIx64 "\n"
        "#define PREJNI_GENERATED_%1$s_%2$016" PRIx64 "\n"
        "\n"
        "#include <prejni/prejni.h>\n"
        "\n"
        "typedef struct {\n"
        "%3$s"
        "} %1$s_handles;\n"
        "\n"
        "/* Every file that includes this shares one copy. The symbol keeps other tables apart. "
        "*/\n"
        "extern %1$s_handles %1$s __asm__(\"prejni_generated_%1$s_%2$016" PRIx64 "\");\n"
        "__attribute__((weak, visibility(\"hidden\"))) %1$s_handles %1$s;\n"
        "\n"
        "/* prejni_bind(vm, %1$s_members, %1$s_count, &table) fills the handles. */\n"
        "enum { %1$s_count = %5$zu };\n"
        "__attribute__((unused)) static const prejni_member %1$s_members[] = {\n"
        "%4$s"
        "};\n"
        "\n"
        "#endif\n",
        name, hash, pj_string(&out.slots), pj_string(&out.rows), out.count);
    pj_text_free(&out.slots);
    pj_text_free(&out.rows);
    pj_text_free(&out.class_slots);
}
