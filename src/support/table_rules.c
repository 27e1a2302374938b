#include "support/table_rules.h"

#include "support/descriptors.h"
#include "support/modifiers.h"
#include "support/utf8.h"

#include <string.h>

static uint32_t kind_of(const prejni_member *member) {
    return member->kind & PREJNI_KIND_MASK;
}

/* The prejni_type of a field's slot; 0 for the other kinds. */
static uint32_t slot_type(const prejni_member *member) {
    return member->kind - kind_of(member);
}

bool pj_member_is_complete(const prejni_member *member) {
    uint32_t type = slot_type(member);
    if (member->slot == NULL || member->class_name == NULL || (member->flags & ~PREJNI_OPTIONAL)) {
        return false;
    }
    switch (kind_of(member)) {
    case PREJNI_KIND_FIELD:
    case PREJNI_KIND_STATIC_FIELD:
    case PREJNI_KIND_CONSTANT:
        return member->name != NULL && type >= PREJNI_TYPE_BOOLEAN &&
               (type < PREJNI_TYPE_OBJECT || (type == PREJNI_TYPE_OBJECT && member->descriptor));
    case PREJNI_KIND_PEER:
        return member->name != NULL && type == PREJNI_TYPE_LONG;
    case PREJNI_KIND_METHOD:
    case PREJNI_KIND_STATIC_METHOD:
    case PREJNI_KIND_CONSTRUCTOR:
        return member->name != NULL && member->descriptor != NULL;
    default:
        return kind_of(member) == PREJNI_KIND_CLASS;
    }
}

size_t pj_class_run_length(const prejni_member *members, size_t count) {
    size_t length = 1;
    while (length < count && (members[length].class_name == members->class_name ||
                              strcmp(members[length].class_name, members->class_name) == 0)) {
        length++;
    }
    return length;
}

bool pj_any_required(const prejni_member *members, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if ((members[i].flags & PREJNI_OPTIONAL) == 0) {
            return true;
        }
    }
    return false;
}

const char *pj_member_descriptor(const prejni_member *member) {
    return member->descriptor != NULL ? member->descriptor
                                      : pj_primitive_descriptor(slot_type(member));
}

bool pj_member_is_static(const prejni_member *member) {
    uint32_t kind = kind_of(member);
    return kind == PREJNI_KIND_STATIC_FIELD || kind == PREJNI_KIND_CONSTANT ||
           kind == PREJNI_KIND_STATIC_METHOD;
}

prejni_type pj_member_type(const prejni_member *member) {
    if (member->descriptor == NULL) {
        return slot_type(member);
    }
    bool is_method = kind_of(member) >= PREJNI_KIND_METHOD;
    const char *last = pj_last_type(member->descriptor);
    if (last == NULL || pj_is_method(member->descriptor) != is_method) {
        return 0;
    }
    prejni_type type = pj_type_at(last);
    if (kind_of(member) == PREJNI_KIND_CONSTRUCTOR) {
        return type == PREJNI_TYPE_VOID ? PREJNI_TYPE_CONSTRUCTOR : 0;
    }
    return is_method || type == slot_type(member) ? type : 0;
}

bool pj_has_dots(const char *class_name) {
    return strchr(class_name, '.') != NULL;
}

/* System.in, out and err are final, and change all the same. */
bool pj_is_constant(const char *class_name, jint modifiers) {
    const jint needed = PJ_ACC_STATIC | PJ_ACC_FINAL;
    return (modifiers & needed) == needed && strcmp(class_name, "java/lang/System") != 0;
}

void pj_text_add_broken_rule(pj_text *text, pj_broken_rule rule, const prejni_member *member) {
    switch (rule) {
    case PJ_CLASS_HAS_DOTS:
        pj_text_add(text, " is written with dots; JNI takes slashes, and $ for a nested class");
        break;
    case PJ_DESCRIPTOR_UNSUITED:
        pj_text_add(text, ": \"");
        pj_text_add_printable(text, member->descriptor);
        pj_text_add(text, "\" is not a descriptor that the slot of \"");
        pj_text_add_printable(text, member->name);
        pj_text_add(text, "\" can take");
        break;
    case PJ_FIELD_NOT_CONSTANT:
        pj_text_add(text, " can change its field \"");
        pj_text_add_printable(text, member->name);
        pj_text_add(text, "\"; bind it as a static field, not as a constant");
        break;
    }
}
