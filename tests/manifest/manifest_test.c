#include "listing.h"
#include "manifest/json.h"
#include "manifest/reader.h"
#include "support/utf8.h"
#include "unit.h"

#include <glob.h>
#include <locale.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* Checks the listing or, if reading failed, the error; then frees both arguments. */
static void conclude(bool read, pj_manifest *manifest, pj_text *text, const char *expected) {
    if (read) {
        add_listing(text, manifest);
    }
    assert_string_equal(pj_text_string(text), expected);
    pj_text_free(text);
    pj_manifest_free(manifest);
}

static void check_bytes(const char *bytes, size_t length, const char *expected) {
    pj_manifest manifest = {0};
    pj_text text = {0};
    bool read = pj_manifest_read_bytes(&manifest, "m", bytes, length, &text);
    conclude(read, &manifest, &text, expected);
}

/* In `json`, ' stands for ". */
static void check(const char *json, const char *expected) {
    pj_text bytes = {0};
    pj_text_append_replacing(&bytes, json, strlen(json), '\'', '"');
    check_bytes(pj_text_string(&bytes), bytes.length, expected);
    pj_text_free(&bytes);
}

static void check_path(const char *path, const char *expected) {
    pj_manifest manifest = {0};
    pj_text text = {0};
    bool read = pj_manifest_read_path(&manifest, path, &text);
    conclude(read, &manifest, &text, expected);
}

static void merges_both_formats_in_a_folder(void **state) {
    (void)state;
    check_path(SAMPLES, "com/example/Function\n"
                        "com/example/Function field created\n"
                        "com/example/Function field nativeAddress\n"
                        "com/example/Function method <init>()\n"
                        "com/example/Function method onDone(I[Ljava/lang/String;)\n"
                        "com/example/Größe$Inner if com/example/Function\n"
                        "com/example/Größe$Inner declared fields if com/example/Function\n");
}

static void takes_only_what_concerns_jni(void **state) {
    (void)state;
    check("[]", "");
    check("{}", "");
    check("{'jni': [{'type': 'A'}, {'type': {'proxy': ['I']}}], 'comment': [1, null],"
          " 'reflection': [{'type': 'B'}, {'type': 'C', 'jniAccessible': false},"
          "  {'jniAccessible': true, 'type': 'D', 'queryAllPublicMethods': true},"
          "  {'jniAccessible': true, 'type': {'lambda': {}}}]}",
          "A\nD\n");
}

static void reads_wildcards_and_overloads(void **state) {
    (void)state;
    check("[{'name': 'A', 'allDeclaredFields': false, 'allDeclaredMethods': true,"
          " 'allDeclaredConstructors': true, 'allPublicFields': true, 'allPublicMethods': true,"
          " 'allPublicConstructors': true,"
          " 'methods': [{'name': 'f', 'parameterTypes': []}, {'name': 'f'}]}]",
          "A\nA declared methods\nA declared constructors\nA public fields\nA public methods\n"
          "A public constructors\nA method f\nA method f()\n");
}

static void spells_every_form_of_type(void **state) {
    (void)state;
    check("[{'name': 'p.C[]'}, {'name': '[Lp.C;'}, {'name': '[I'}, {'name': 'int[][]'},"
          " {'name': 'I', 'methods': [{'name': 'f', 'parameterTypes': ['boolean', 'byte', 'char',"
          " 'short', 'int', 'long', 'float', 'double', 'I', '[[J', '[Lp.C;', 'p.C$D[][]']}]}]",
          "I\nI method f(ZBCSIJFDLI;[[J[Lp/C;[[Lp/C$D;)\n[I\n[Lp/C;\n[[I\n");
}

static void converts_to_modified_utf8_and_back(void **state) {
    (void)state;
    check("[{'name': 'A', 'fields': [{'name': '𝑥'}, {'name': '\\ud835\\udc65'},"
          " {'name': 'a\\u0000'}]}]",
          "A\nA field a\xc0\x80\nA field \xed\xa0\xb5\xed\xb1\xa5\n");
    pj_text text = {0};
    pj_text_add_printable(&text, "\xed\xa0\xb5\xed\xb1\xa5 é\n\xc0\x80");
    assert_string_equal(pj_text_string(&text), "𝑥 é\\x0a\\x00");
    pj_text_free(&text);
}

static void keeps_each_condition_unless_none_is_needed(void **state) {
    (void)state;
    check("[{'name': 'A', 'condition': {'typeReached': 'X'}, 'fields': [{'name': 'f'}]},"
          " {'name': 'A', 'condition': {'typeReachable': 'Y'}, 'fields': [{'name': 'f'}]},"
          " {'name': 'A', 'condition': {'typeReached': 'X'}, 'fields': [{'name': 'f'}]},"
          " {'name': 'A'}]",
          "A\nA field f if X\nA field f if Y\n");
}

static void reads_what_windows_saves(void **state) {
    (void)state;
    check("\xef\xbb\xbf[\r\n\t{'name': 'A'}\r\n]\r\n", "A\n");
    check("\xef\xbb\xbf[\r\n\t{'name': 1}\r\n]", "m: [0].name: must be a string, not a number");
}

static void places_syntax_errors(void **state) {
    (void)state;
    check(" \n", "m:2:1: the file is empty; a manifest without entries is [] or {}");
    check("[{'name': 'A'}", "m:1:15: the file ends before its JSON does");
    check("[\n {'name': 'A'},\n]", "m:3:1: not valid JSON: unexpected character; JSON has no "
                                   "comments, and no comma before ] or }");
    check("[] []", "m:1:4: not valid JSON: unexpected character");
    check("[{'name': '\xe4x'}]", "m:1:13: not UTF-8 text; save the file as UTF-8");
    check("[{'name': 'a\xc0\x80'}]", "m: [0].name: not UTF-8 text; save the file as UTF-8");
    check("[{'name': '\xf0\x80\x81\x81'}]", "m: [0].name: not UTF-8 text; save the file as UTF-8");
    check("[{'name': '\xf4\x90\x80\x80'}]", "m: [0].name: not UTF-8 text; save the file as UTF-8");
    check("[{'name': '\xed\xa0\xb5'}]", "m: [0].name: not UTF-8 text; save the file as UTF-8");
    check("[{'name': '\xed\xa0\xb5\xed\xb1\xa5'}]", "\xed\xa0\xb5\xed\xb1\xa5\n");
    check_bytes("\xff\xfe[\0]\0", 6, "m:1:1: not UTF-8 text; save the file as UTF-8");
    check_bytes("[]\0[]", 5, "m:1:3: not UTF-8 text; save the file as UTF-8");
}

static void places_wrong_values(void **state) {
    (void)state;
    check(" 'A'", "m: a manifest is an array (jni-config.json) or an object "
                  "(reachability-metadata.json)");
    check("{'name': 'A', 'fields': []}",
          "m: this is a single entry, not a manifest; put it between [ and ]");
    check("[{'name': 'é]'}, null]", "m: [1]: must be an object, not null");
    check("[{'class': 'A'}]",
          "m: [0]: this entry names no class; give it a \"type\" or a \"name\"");
    check("{'x': 1.5, 'y': true, 'jni': [], 'jni' : {}}",
          "m: .jni: must be an array, not an object");
    check("[{'name': 'A',\n'fields': [{'name': 'a'} , 'b']}]",
          "m: [0].fields[1], of A: must be an object, not a string");
    check("[{'name': 'A', 'methods': [{}]}]",
          "m: [0].methods[0], of A: this member has no \"name\"");
    check("{'reflection': [{'jniAccessible': 'true'}]}",
          "m: .reflection[0].jniAccessible: must be true or false, not a string");
    check("[{'name': 'a.B '}]",
          "m: [0].name: \"a.B \" is not a class's name, such as \"com.example.Outer$Inner\"");
    check("[{'name': 'a..B\\n'}]",
          "m: [0].name: \"a..B\\x0a\" is not a class's name, such as \"com.example.Outer$Inner\"");
    check("[{'name': 'A', 'methods': [{'name': 'f', 'parameterTypes': ['int', 'void']}]}]",
          "m: [0].methods[0].parameterTypes[1], of A: \"void\" is not a parameter's type, such as "
          "\"int\" or \"java.lang.String[]\"");
}

static void check_nesting(size_t levels, const char *expected) {
    pj_text json = {0};
    pj_text_add(&json, "{'x':");
    for (size_t i = 0; i < 2 * (levels - 1); i++) {
        pj_text_add(&json, i < levels - 1 ? "[" : "]");
    }
    pj_text_add(&json, "}");
    check(pj_text_string(&json), expected);
    pj_text_free(&json);
}

static void refuses_what_is_past_its_limits(void **state) {
    (void)state;
    check_nesting(64, "");
    check_nesting(65, "m:1:69: nested deeper than the limit of 64 levels");
    check_nesting(100000, "m:1:69: nested deeper than the limit of 64 levels");

    char *bytes = test_malloc(PJ_MANIFEST_MAX_BYTES);
    memset(bytes, ' ', PJ_MANIFEST_MAX_BYTES);
    bytes[0] = '[';
    bytes[PJ_MANIFEST_MAX_BYTES - 1] = ']';
    check_bytes(bytes, PJ_MANIFEST_MAX_BYTES, "");
    test_free(bytes);
    check_path("/dev/zero",
               "/dev/zero: larger than the limit of 64 MiB; split it into several manifests");
}

static void stops_parsing_at_its_limit_of_memory(void **state) {
    (void)state;
    const char *const elements[] = {"{}", "[]", "1", "\"a\"", "{\"a\":null}"};
    for (size_t kind = 0; kind < sizeof elements / sizeof *elements; kind++) {
        pj_text json = {0};
        for (int i = 0; i < 40000; i++) {
            pj_text_format(&json, "%c%s", i == 0 ? '[' : ',', elements[kind]);
        }
        pj_text_add(&json, "]");
        json_object *root;
        pj_text error = {0};
        assert_false(pj_json_parse("m", json.data, json.length, 1 << 20, &root, &error));
        assert_non_null(strstr(error.data, ": needs more than the limit of 1 MiB of memory; "));
        assert_true(pj_json_parse("m", json.data, json.length, 64 << 20, &root, &error));
        assert_int_equal(json_object_array_length(root), 40000);
        json_object_put(root);
        pj_text_free(&error);
        pj_text_free(&json);
    }
}

static atomic_bool has_parsed_enough;

static void *change_locale(void *unused) {
    while (!has_parsed_enough) {
        setlocale(LC_ALL, "C.UTF-8");
        setlocale(LC_ALL, "C");
    }
    return unused;
}

/* A starting JVM sets the locale while the agent searches. */
static void parses_while_another_thread_sets_the_locale(void **state) {
    (void)state;
    assert_non_null(setlocale(LC_ALL, "C.UTF-8"));
    pthread_t changer;
    assert_int_equal(pthread_create(&changer, NULL, change_locale, NULL), 0);
    for (int i = 0; i < 100000; i++) {
        check("[{'name': 'A'}]", "A\n");
    }
    has_parsed_enough = true;
    pthread_join(changer, NULL);
}

/* Where its heap cannot grow, glibc's malloc maps memory instead, and leaves ENOMEM in errno. */
static void reads_and_writes_where_the_heap_is_hemmed_in(void **state) {
    (void)state;
    pj_text json = {0};
    for (int i = 0; i < 20000; i++) {
        pj_text_format(&json, "%c{\"name\": \"C%d\"}", i == 0 ? '[' : ',', i);
    }
    pj_text_add(&json, "]");
    size_t page = (size_t)getpagesize();
    char *end = sbrk(0);
    end += -(uintptr_t)end % page;
    /* It lands elsewhere only if something is in the way already. */
    void *wall = mmap(end, page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    pj_manifest manifest = {0};
    pj_text text = {0};
    json_object *root = pj_manifest_read_json(&manifest, "m", json.data, json.length, &text);
    assert_string_equal(pj_text_string(&text), "");
    assert_int_equal(HASH_COUNT(manifest.entries), 20000);
    assert_true(pj_text_add_json(&text, root));
    json_object_put(root);
    munmap(wall, page);
    pj_manifest_free(&manifest);
    pj_text_free(&text);
    pj_text_free(&json);
}

static void names_a_path_that_cannot_be_read(void **state) {
    (void)state;
    check_path("no such.json", "no such.json: cannot be read: No such file or directory");
    check_path(SAMPLES "/../../support",
               SAMPLES "/../../support: this folder holds no jni-config.json or "
                       "reachability-metadata.json; give a file of another name by its own path");
}

/* The samples, and every *.json in the folder that PREJNI_MANIFESTS names, if it is set. */
static void reads_each_file_of_a_collection(void **state) {
    (void)state;
    glob_t files;
    assert_int_equal(glob(SAMPLES "/*/*.json", 0, NULL, &files), 0);
    const char *folder = getenv("PREJNI_MANIFESTS");
    if (folder != NULL) {
        pj_text pattern = {0};
        pj_text_format(&pattern, "%s/*.json", folder);
        assert_int_equal(glob(pj_text_string(&pattern), GLOB_APPEND, NULL, &files), 0);
        pj_text_free(&pattern);
    }
    for (size_t i = 0; i < files.gl_pathc; i++) {
        pj_manifest manifest = {0};
        pj_text error = {0};
        if (!pj_manifest_read_path(&manifest, files.gl_pathv[i], &error)) {
            fail_msg("%s", pj_text_string(&error));
        }
        pj_manifest_free(&manifest);
    }
    globfree(&files);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        /* First, while the heap is small. */
        cmocka_unit_test(reads_and_writes_where_the_heap_is_hemmed_in),
        cmocka_unit_test(merges_both_formats_in_a_folder),
        cmocka_unit_test(takes_only_what_concerns_jni),
        cmocka_unit_test(reads_wildcards_and_overloads),
        cmocka_unit_test(spells_every_form_of_type),
        cmocka_unit_test(converts_to_modified_utf8_and_back),
        cmocka_unit_test(keeps_each_condition_unless_none_is_needed),
        cmocka_unit_test(reads_what_windows_saves),
        cmocka_unit_test(places_syntax_errors),
        cmocka_unit_test(places_wrong_values),
        cmocka_unit_test(refuses_what_is_past_its_limits),
        cmocka_unit_test(stops_parsing_at_its_limit_of_memory),
        cmocka_unit_test(parses_while_another_thread_sets_the_locale),
        cmocka_unit_test(names_a_path_that_cannot_be_read),
        cmocka_unit_test(reads_each_file_of_a_collection),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
