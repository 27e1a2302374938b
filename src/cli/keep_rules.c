#include "cli/c_names.h"
#include "cli/formats.h"
#include "support/descriptors.h"

#include <string.h>

/* The syntax has no escapes. Any odd character becomes "?", which matches any one character. */
static void add_name(pj_text *text, const char *at, size_t length) {
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_$";
    for (const char *end = at + length; at < end;) {
        const char *start = at;
        pj_take_unit(&at);
        pj_text_append(text, strchr(plain, *start) != NULL ? start : "?", 1);
    }
}

static void add_member(pj_text *text, const pj_found_member *member) {
    pj_text_add(text, "    ");
    pj_text_write_declaration(text, member->name, member->descriptor, add_name);
    pj_text_add(text, ";\n");
}

/* JNI names the types in a member's descriptor too, so those must keep their names. */
static void open_rule(pj_text *text, const char *class_name, size_t length) {
    pj_text_add(text, "\n-keep,includedescriptorclasses class ");
    pj_text_write_class(text, class_name, length, add_name);
    pj_text_add(text, " {\n");
}

static void add_class(pj_text *text, const pj_resolved_class *klass) {
    const char *holder = klass->name;
    if (*holder == '[') {
        const char *element = holder + strspn(holder, "[");
        if (*element == 'L') {
            open_rule(text, element + 1, strlen(element) - 2);
            pj_text_add(text, "}\n");
        }
        return;
    }
    open_rule(text, holder, strlen(holder));
    /* Its own members first. One that is inherited has to be kept where it is declared. */
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < klass->members.count; i++) {
            const pj_found_member *member = &klass->members.items[i];
            if ((strcmp(member->holder, klass->name) == 0) != (pass == 0) ||
                strcmp(member->name, "<clinit>") == 0) {
                continue;
            }
            if (strcmp(member->holder, holder) != 0) {
                holder = member->holder;
                pj_text_add(text, "}\n");
                open_rule(text, holder, strlen(holder));
            }
            add_member(text, member);
        }
    }
    pj_text_add(text, "}\n");
}

void pj_text_add_keep_rules(pj_text *text, const pj_resolved *classes) {
    pj_text_add(text, "# Written by \"prejni generate\". Change its inputs, not this file.\n");
    for (size_t i = 0; i < classes->count; i++) {
        add_class(text, &classes->items[i]);
    }
}
