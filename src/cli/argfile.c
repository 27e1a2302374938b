#include "cli/argfile.h"

#include "manifest/disk.h"

#include <string.h>

#define BLANKS " \t\f\r\n"

typedef struct {
    const char *path;
    const char *start;
} argfile;

static _Noreturn void refuse(const argfile *file, const char *at, const char *cause) {
    size_t line = 1;
    size_t column = 1;
    for (const char *c = file->start; c < at; c++) {
        line += *c == '\n';
        column = *c == '\n' ? 1 : column + ((*c & 0xc0) != 0x80);
    }
    pj_fail("%s:%zu:%zu: %s", file->path, line, column, cause);
}

/* `at` follows a backslash. */
static const char *add_escaped(pj_text *word, const char *at) {
    static const char letters[] = "nrtf";
    if (*at == '\r' || *at == '\n') {
        return at + strspn(at, BLANKS);
    }
    const char *letter = strchr(letters, *at);
    pj_text_append(word, letter == NULL ? at : &"\n\r\t\f"[letter - letters], 1);
    return at + 1;
}

static const char *add_quoted(const argfile *file, pj_text *word, const char *quote) {
    const char *at = quote + 1;
    while (*at != *quote) {
        if (*at == '\0' || *at == '\r' || *at == '\n') {
            refuse(file, quote, "this quote is not closed on its line");
        }
        if (*at == '\\' && at[1] != '\0') {
            at = add_escaped(word, at + 1);
        } else {
            pj_text_append(word, at++, 1);
        }
    }
    return at + 1;
}

static void add_words(pj_strings *arguments, const argfile *file) {
    pj_text word = {0};
    for (const char *at = file->start; *(at += strspn(at, BLANKS)) != '\0';) {
        if (*at == '#') {
            at += strcspn(at, "\r\n");
            continue;
        }
        pj_text_clear(&word);
        while (*at != '\0' && strchr(BLANKS, *at) == NULL) {
            if (*at == '"' || *at == '\'') {
                at = add_quoted(file, &word, at);
            } else {
                pj_text_append(&word, at++, 1);
            }
        }
        pj_strings_add(arguments, pj_copy(pj_string(&word)));
    }
    pj_text_free(&word);
}

void pj_add_argument(pj_strings *arguments, const char *argument) {
    if (argument[0] != '@' || argument[1] == '@') {
        pj_strings_add(arguments, argument + (argument[0] == '@'));
        return;
    }
    pj_text content = {0};
    pj_text error = {0};
    if (!pj_file_read(argument + 1, &content, &error)) {
        pj_fail("%s", pj_string(&error));
    }
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    argfile file = {argument + 1, pj_string(&content)};
    size_t length = strlen(file.start);
    if (length != content.length) {
        refuse(&file, file.start + length, "not UTF-8 text; save the file as UTF-8");
    }
    if (strncmp(file.start, byte_order_mark, strlen(byte_order_mark)) == 0) {
        file.start += strlen(byte_order_mark);
    }
    add_words(arguments, &file);
    pj_text_free(&content);
}
