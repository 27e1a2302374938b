#include "listing.h"
#include "manifest/disk.h"
#include "manifest/merge.h"
#include "manifest/reader.h"
#include "unit.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define FILE_NAME "out/reachability-metadata.json"

enum {
    PROCESSES = 4,
    MERGES = 15
};

static int enter_folder(void **state) {
    char *folder = strdup("/tmp/prejni-save-XXXXXX");
    *state = folder;
    return folder == NULL || mkdtemp(folder) == NULL ? -1 : chdir(folder);
}

/* Fails if saving left a second file behind. */
static int leave_folder(void **state) {
    int result = unlink(FILE_NAME) | rmdir("out") | rmdir(*state);
    free(*state);
    return result;
}

/* In `json`, ' stands for ". */
static void start_with(const char *json) {
    mkdir("out", 0700);
    FILE *file = fopen(FILE_NAME, "we");
    assert_non_null(file);
    for (; *json != '\0'; json++) {
        fputc(*json == '\'' ? '"' : *json, file);
    }
    assert_int_equal(fclose(file), 0);
}

/* Frees the merge. */
static void save(pj_merge *merge, pj_save_mode mode, const char *expected_error) {
    pj_text error = {0};
    bool saved = pj_merge_save(merge, FILE_NAME, mode, &error);
    assert_string_equal(pj_text_string(&error), expected_error);
    assert_int_equal(saved, *expected_error == '\0');
    pj_text_free(&error);
    pj_merge_free(merge);
}

/* Compares without white space. */
static void expect_content(const char *expected) {
    pj_text content = {0};
    pj_text compact = {0};
    assert_true(pj_file_read(FILE_NAME, &content, &compact));
    for (size_t i = 0; i < content.length; i++) {
        if (content.data[i] != ' ' && content.data[i] != '\n') {
            pj_text_append_replacing(&compact, content.data + i, 1, '"', '\'');
        }
    }
    assert_string_equal(pj_text_string(&compact), expected);
    pj_text_free(&content);
    pj_text_free(&compact);
}

static void writes_sorted_entries_in_source_spelling(void **state) {
    (void)state;
    start_with("damaged, and replaced all the same");
    pj_merge merge = {0};
    assert_true(add_use(&merge, "p/C$D", "m", "([[ILa)b/E;)V"));
    assert_true(add_use(&merge, "p/C$D", "<init>", "()V"));
    assert_true(add_use(&merge, "p/C$D", "\xed\xa0\xbd\xed\xb8\x80\xc0\x80", "I"));
    assert_true(add_use(&merge, "[Lp/B;", "", ""));
    assert_true(add_use(&merge, "[Lp/B;", "", ""));
    save(&merge, PJ_SAVE_REPLACING, "");
    expect_content("{'reflection':[{'type':'p.B[]','jniAccessible':true},"
                   "{'type':'p.C$D','jniAccessible':true,'fields':[{'name':'😀\\u0000'}],"
                   "'methods':[{'name':'<init>','parameterTypes':[]},"
                   "{'name':'m','parameterTypes':['int[][]','a)b.E']}]}]}");
}

static void leaves_out_what_it_could_not_read_again(void **state) {
    (void)state;
    pj_merge merge = {0};
    assert_true(add_use(&merge, "p/C$$Lambda.0x0001", "", ""));
    assert_true(add_use(&merge, "", "", ""));
    assert_true(add_use(&merge, "p/C", "half\xed\xa0\xbd", "I"));
    assert_true(add_use(&merge, "p/C", "m", "(Lint;)V"));
    save(&merge, PJ_SAVE_MERGING, "");
    expect_content("{'reflection':[{'type':'p.C','jniAccessible':true,'methods':[{'name':'m'}]}]}");
}

static void merging_keeps_all_that_the_file_held(void **state) {
    (void)state;
    start_with("{'resources':[{'glob':'a/*'}],'jni':[{'type':'A','fields':[{'name':'x'}]}],"
               "'reflection':[{'type':'C','jniAccessible':true,'unsafeAllocated':true,"
               "'fields':[{'name':'z','note':1.50}]},{'type':'B','allPublicFields':true},"
               "{'type':{'proxy':['I']}}]}");
    assert_int_equal(chmod(FILE_NAME, 0640), 0);
    for (int round = 0; round < 2; round++) {
        pj_merge merge = {0};
        assert_true(add_use(&merge, "A", "x", "I"));
        assert_true(add_use(&merge, "C", "y", "I"));
        assert_true(add_use(&merge, "B", "", ""));
        save(&merge, PJ_SAVE_MERGING, "");
        expect_content("{'resources':[{'glob':'a/*'}],'jni':[{'type':'A','fields':[{'name':'x'}]}],"
                       "'reflection':[{'type':{'proxy':['I']}},"
                       "{'type':'A','jniAccessible':true,'fields':[{'name':'x'}]},"
                       "{'type':'B','allPublicFields':true},"
                       "{'type':'B','jniAccessible':true},"
                       "{'type':'C','jniAccessible':true,'unsafeAllocated':true,"
                       "'fields':[{'name':'y'},{'name':'z','note':1.50}]}]}");
    }
    struct stat status;
    assert_int_equal(stat(FILE_NAME, &status), 0);
    assert_int_equal(status.st_mode & 0777, 0640);
}

static void merging_leaves_a_damaged_file_alone(void **state) {
    (void)state;
    start_with("{'jni':[");
    save(&(pj_merge){0}, PJ_SAVE_MERGING, FILE_NAME ":1:9: the file ends before its JSON does");
    expect_content("{'jni':[");
}

static int merge_own_fields(int process) {
    bool saved = true;
    for (int i = 0; saved && i < MERGES; i++) {
        char name[32];
        snprintf(name, sizeof name, "f%d_%d", process, i);
        pj_merge merge = {0};
        pj_text error = {0};
        saved = add_use(&merge, "C", name, "I") &&
                pj_merge_save(&merge, FILE_NAME, PJ_SAVE_MERGING, &error);
        pj_text_free(&error);
        pj_merge_free(&merge);
    }
    return saved ? 0 : 1;
}

static void processes_that_merge_at_once_lose_nothing(void **state) {
    (void)state;
    for (int i = 0; i < PROCESSES; i++) {
        if (fork() == 0) {
            _exit(merge_own_fields(i));
        }
    }
    int failures = 0;
    for (int status; wait(&status) > 0;) {
        failures += status != 0;
    }
    assert_int_equal(failures, 0);
    pj_manifest manifest = {0};
    pj_text error = {0};
    assert_true(pj_manifest_read_path(&manifest, FILE_NAME, &error));
    assert_int_equal(pj_manifest_entry(&manifest, "C", 1)->count, 1 + PROCESSES * MERGES);
    pj_manifest_free(&manifest);
}

int main(void) {
#define IN_FOLDER(test) cmocka_unit_test_setup_teardown(test, enter_folder, leave_folder)
    const struct CMUnitTest tests[] = {
        IN_FOLDER(writes_sorted_entries_in_source_spelling),
        IN_FOLDER(leaves_out_what_it_could_not_read_again),
        IN_FOLDER(merging_keeps_all_that_the_file_held),
        IN_FOLDER(merging_leaves_a_damaged_file_alone),
        IN_FOLDER(processes_that_merge_at_once_lose_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
