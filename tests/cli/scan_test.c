/* The module path, which only the agent scans. ClassPathTest covers jars and the class path. */
#include "classpath/scan.h"
#include "unit.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define MANIFEST "/META-INF/native-image/g/jni-config.json"

static void create(const char *name, const char *content) {
    char path[128];
    snprintf(path, sizeof path, "%s", name);
    for (char *slash = strchr(path, '/'); slash != NULL; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
    FILE *file = fopen(path, "we");
    assert_non_null(file);
    fputs(content, file);
    assert_int_equal(fclose(file), 0);
}

static int remove_file(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status;
    (void)kind;
    (void)place;
    return remove(path);
}

static void add_line(void *lines, const char *line) {
    pj_text_format(lines, "%s\n", line);
}

static void finds_modules_and_folders_of_modules_once(void **state) {
    (void)state;
    char folder[] = "/tmp/prejni-scan-XXXXXX";
    assert_non_null(mkdtemp(folder));
    assert_int_equal(chdir(folder), 0);
    create("one/module-info.class", "");
    create("one" MANIFEST, "[{\"name\": \"A\"}]");
    create("one/not-a-module" MANIFEST, "[{\"name\": \"Unwanted\"}]");
    create("many/b/module-info.class", "");
    create("many/b" MANIFEST, "[{\"name\": \"B\"}]");
    create("many/c.jar", "cut short");
    assert_int_equal(mkfifo("many/pipe.jar", 0600), 0);

    pj_manifest manifest = {0};
    pj_text lines = {0};
    pj_manifest_scan(&manifest, NULL, NULL, "one:absent:many:./one", add_line, &lines);
    assert_int_equal(nftw(folder, remove_file, 8, FTW_DEPTH | FTW_PHYS), 0);
    for (const pj_source *source = manifest.sources; source != NULL; source = source->next) {
        add_line(&lines, source->path);
    }
    assert_string_equal(pj_text_string(&lines), "many/c.jar: not a jar, or a damaged one\n"
                                                "one" MANIFEST "\n"
                                                "many/b" MANIFEST "\n");
    assert_int_equal(HASH_COUNT(manifest.entries), 2);
    pj_text_free(&lines);
    pj_manifest_free(&manifest);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(finds_modules_and_folders_of_modules_once)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
