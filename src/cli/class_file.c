/* The format is that of JVMS chapter 4. */
#include "cli/class_file.h"

#include <classfile_constants.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* Annotations inside annotations; the parser recurses through them. */
    DEEPEST_VALUE = 256
};

typedef struct {
    unsigned tag;
    /* A Utf8's text, or an Integer's value or Class's name as a number. */
    const char *text;
    uint32_t number;
} constant;

/* Once it is damaged, every read gives 0 or "". */
typedef struct {
    const unsigned char *at;
    size_t left;
    bool is_damaged;
    constant *pool;
    size_t pool_count;
    const pj_strings *annotations;
} reader;

static bool skip(reader *in, size_t length) {
    in->is_damaged |= length > in->left;
    if (!in->is_damaged) {
        in->at += length;
        in->left -= length;
    }
    return !in->is_damaged;
}

static uint32_t read_number(reader *in, size_t length) {
    const unsigned char *start = in->at;
    uint32_t number = 0;
    for (const unsigned char *end = skip(in, length) ? in->at : start; start < end; start++) {
        number = number << 8 | *start;
    }
    return number;
}

static constant constant_at(reader *in, uint32_t index, unsigned tag) {
    in->is_damaged |= index >= in->pool_count || in->pool[index].tag != tag;
    return in->is_damaged ? (constant){.text = ""} : in->pool[index];
}

static const char *read_text(reader *in) {
    return constant_at(in, read_number(in, 2), JVM_CONSTANT_Utf8).text;
}

/* Each text is shorter, with its terminator, than it was in the file. */
static void read_pool(reader *in, char *strings) {
    /* The lengths of the other constants, by tag. */
    static const unsigned char lengths[] = {0, 0, 0, 4, 4, 8, 8, 2, 2, 4, 4,
                                            4, 4, 0, 0, 3, 2, 4, 4, 2, 2};
    in->pool_count = read_number(in, 2);
    in->pool = pj_new_array(in->pool_count, sizeof *in->pool);
    for (size_t i = 1; i < in->pool_count && !in->is_damaged; i++) {
        constant *next = &in->pool[i];
        next->tag = read_number(in, 1);
        if (next->tag == JVM_CONSTANT_Utf8) {
            size_t length = read_number(in, 2);
            if (skip(in, length)) {
                next->text = memcpy(strings, in->at - length, length);
                strings[length] = '\0';
                in->is_damaged = strlen(strings) != length;
                strings += length + 1;
            }
        } else if (next->tag < sizeof lengths && lengths[next->tag] != 0) {
            next->number = read_number(in, lengths[next->tag]);
            /* A long or double takes two places. */
            i += lengths[next->tag] == 8;
        } else {
            in->is_damaged = true;
        }
    }
}

static void read_elements(reader *in, pj_annotated *annotated, unsigned depth);

/* `annotated` is NULL unless this is an element, called `name`, of a marking annotation. */
static void read_value(reader *in, const char *name, pj_annotated *annotated, unsigned depth) {
    in->is_damaged |= depth > DEEPEST_VALUE;
    uint32_t tag = read_number(in, 1);
    uint32_t number = read_number(in, 2);
    if (tag == '[') {
        for (; number > 0 && !in->is_damaged; number--) {
            read_value(in, name, NULL, depth + 1);
        }
    } else if (tag == '@') {
        read_elements(in, NULL, depth + 1);
    } else if (tag == 'e') {
        skip(in, 2);
    } else if (annotated != NULL && tag == 'Z') {
        bool is_true = constant_at(in, number, JVM_CONSTANT_Integer).number != 0;
        annotated->is_optional |= is_true && strcmp(name, "optional") == 0;
        annotated->is_peer |= is_true && strcmp(name, "peer") == 0;
    } else if (annotated != NULL && tag == 'c' && strcmp(name, "afterClose") == 0) {
        annotated->is_peer = true;
        annotated->after_close = constant_at(in, number, JVM_CONSTANT_Utf8).text;
    }
}

static void read_elements(reader *in, pj_annotated *annotated, unsigned depth) {
    for (uint32_t left = read_number(in, 2); left > 0 && !in->is_damaged; left--) {
        read_value(in, read_text(in), annotated, depth);
    }
}

static void read_annotations(reader *in, pj_annotated *annotated) {
    for (uint32_t left = read_number(in, 2); left > 0 && !in->is_damaged; left--) {
        const char *type = read_text(in);
        bool marks = false;
        for (size_t i = 0; i < in->annotations->count; i++) {
            marks |= strcmp(type, in->annotations->items[i]) == 0;
        }
        annotated->is_marked |= marks;
        read_elements(in, marks ? annotated : NULL, 0);
    }
}

static pj_annotated read_attributes(reader *in) {
    pj_annotated annotated = {0};
    for (uint32_t left = read_number(in, 2); left > 0 && !in->is_damaged; left--) {
        const char *name = read_text(in);
        size_t length = read_number(in, 4);
        reader content = *in;
        content.left = length;
        if (skip(in, length) && (strcmp(name, "RuntimeVisibleAnnotations") == 0 ||
                                 strcmp(name, "RuntimeInvisibleAnnotations") == 0)) {
            read_annotations(&content, &annotated);
            in->is_damaged = content.is_damaged;
        }
    }
    return annotated;
}

static void read_members(reader *in, pj_class_file *file) {
    for (uint32_t left = read_number(in, 2); left > 0 && !in->is_damaged; left--) {
        file->members = pj_grow(file->members, file->count, sizeof *file->members);
        pj_file_member *member = &file->members[file->count++];
        member->modifiers = read_number(in, 2);
        member->name = read_text(in);
        member->descriptor = read_text(in);
        member->annotated = read_attributes(in);
    }
}

bool pj_class_file_parse(pj_class_file *file, const char *bytes, size_t length,
                         const pj_strings *annotations) {
    reader in = {.at = (const unsigned char *)bytes, .left = length, .annotations = annotations};
    *file = (pj_class_file){.strings = pj_new_array(length, 1)};
    in.is_damaged = read_number(&in, 4) != 0xcafebabe;
    /* The versions. */
    skip(&in, 4);
    read_pool(&in, file->strings);
    /* The modifiers. */
    skip(&in, 2);
    uint32_t name = constant_at(&in, read_number(&in, 2), JVM_CONSTANT_Class).number;
    file->name = constant_at(&in, name, JVM_CONSTANT_Utf8).text;
    /* The superclass and the interfaces. */
    skip(&in, 2);
    skip(&in, 2 * (size_t)read_number(&in, 2));
    read_members(&in, file);
    read_members(&in, file);
    file->annotated = read_attributes(&in);
    free(in.pool);
    return !in.is_damaged;
}

void pj_class_file_free(pj_class_file *file) {
    free(file->members);
    free(file->strings);
}
