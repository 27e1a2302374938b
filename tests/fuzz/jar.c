/*
 * The search of a jar for manifests. An input that starts with "PK" is the jar itself. Hardly any
 * change to that gets past the checksums, so any other input is "name|content|name|content...", and
 * is zipped here. An empty content stands for a jar with one manifest.
 */
#include "classpath/class_path.h"
#include "classpath/scan.h"
#include "fuzz.h"
#include "listing.h"
#include "manifest/disk.h"

#include <fnmatch.h>
#include <minizip/zip.h>
#include <strings.h>
#include <unistd.h>

enum {
    /* What archive.c searches and unzips at a time. */
    PIECE_SIZE = 1 << 13
};

/* All that a scan lets its caller see. */
static pj_text story;
static size_t reports;
static pj_text linked_jar;

static void on_warning(void *context, const char *message) {
    (void)context;
    pj_text line = {0};
    pj_text_add(&line, message);
    REQUIRE(is_one_line(&line));
    pj_text_free(&line);
    pj_text_format(&story, "warning %s\n", message);
    reports++;
}

typedef struct {
    pj_path_visitor *visit;
    void *context;
} follower;

/* Keeps the scan in the scratch folder, whatever Class-Path names. */
static void on_link(void *context, const char *path) {
    const follower *next = context;
    pj_text_format(&story, "link %s\n", path);
    const char *name = strrchr(path, '/');
    REQUIRE(name != NULL);
    if (pj_has_jar_suffix(name)) {
        next->visit(next->context, name + 1);
    }
}

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's names */
__typeof__(pj_each_class_path_link) __real_pj_each_class_path_link;

bool __wrap_pj_each_class_path_link(pj_archive *jar, const char *jar_path, pj_path_visitor *visit,
                                    void *context) {
    return __real_pj_each_class_path_link(jar, jar_path, on_link, &(follower){visit, context});
}
/* NOLINTEND(bugprone-reserved-identifier) */

static pj_text scan(void) {
    pj_manifest manifest = {0};
    story = (pj_text){0};
    reports = 0;
    pj_manifest_scan(&manifest, NULL, "x.jar", NULL, on_warning, NULL);
    for (const pj_source *source = manifest.sources; source != NULL; source = source->next) {
        pj_text_format(&story, "found %s\n", source->path);
        reports++;
    }
    add_listing(&story, &manifest);
    pj_manifest_free(&manifest);
    return story;
}

static void add_entry(zipFile zip, const char *name, const pj_text *content, int method) {
    REQUIRE(zipOpenNewFileInZip(zip, name, NULL, NULL, 0, NULL, 0, NULL, method, 1) == ZIP_OK);
    REQUIRE(zipWriteInFileInZip(zip, pj_text_string(content), (unsigned)content->length) == ZIP_OK);
    REQUIRE(zipCloseFileInZip(zip) == ZIP_OK);
}

static const char *take_part(pj_text *part, const char *at, const char *end) {
    const char *bar = memchr(at, '|', (size_t)(end - at));
    pj_text_append(part, at, (size_t)((bar == NULL ? end : bar) - at));
    return bar == NULL ? end : bar + 1;
}

/*
 * With `padding`, the jar is deflated and follows a launch script, and that many bytes come before
 * its names and before the attributes of MANIFEST.MF. Returns how many entries must be reported.
 */
static size_t put_jar(const char *path, const char *at, size_t size, int padding) {
    static const char script[] = "#!/bin/sh\n";
    unlink(path);
    if (padding != 0) {
        put_file(path, script, strlen(script));
    }
    zipFile zip = zipOpen(path, padding == 0 ? APPEND_STATUS_CREATE : APPEND_STATUS_CREATEAFTER);
    REQUIRE(zip != NULL);
    pj_text name = {0};
    pj_text content = {0};
    pj_text_format(&name, "%*s", padding, "padding");
    add_entry(zip, pj_text_string(&name), &content, 0);
    size_t manifests = 0;
    for (const char *end = at + size; at < end;) {
        pj_text_clear(&name);
        pj_text_clear(&content);
        at = take_part(&name, at, end);
        const char *entry = pj_text_string(&name);
        if (strcasecmp(entry, "META-INF/MANIFEST.MF") == 0) {
            pj_text_format(&content, "Padding: %*s\n", padding, "");
        }
        at = take_part(&content, at, end);
        add_entry(zip, entry, content.length == 0 ? &linked_jar : &content,
                  padding == 0 ? 0 : Z_DEFLATED);
        /* A library that may be a real jar need hold nothing to report. */
        manifests += fnmatch("META-INF/native-image/*/jni-config.json", entry, 0) == 0 ||
                     (fnmatch("BOOT-INF/lib/*.jar", entry, 0) == 0 &&
                      memmem(pj_text_string(&content), content.length, "PK", 2) == NULL);
    }
    REQUIRE(zipClose(zip, NULL) == ZIP_OK);
    pj_text_free(&name);
    pj_text_free(&content);
    return manifests;
}

static void set_up(void) {
    static const char entries[] = "META-INF/native-image/jni-config.json|[{\"name\":\"Linked\"}]";
    enter_scratch_folder();
    put_jar("linked.jar", entries, strlen(entries), 0);
    REQUIRE(pj_file_read("linked.jar", &linked_jar, &story));
}

/* The scan must tell the same of both jars, though its pieces end inside the second one's text. */
static void compare_layouts(const char *entries, size_t size) {
    size_t manifests = put_jar("x.jar", entries, size, 0);
    pj_text plain = scan();
    REQUIRE(reports >= manifests);
    uLong scatter = crc32(0, (const Bytef *)entries, (uInt)size) % (size + 128) % PIECE_SIZE;
    put_jar("x.jar", entries, size, PIECE_SIZE - (int)scatter);
    pj_text padded = scan();
    REQUIRE_SAME(&plain, &padded);
    pj_text_free(&plain);
    pj_text_free(&padded);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (linked_jar.length == 0) {
        set_up();
    }
    if (size >= 2 && memcmp(data, "PK", 2) == 0) {
        put_file("x.jar", data, size);
        pj_text told = scan();
        pj_text_free(&told);
    } else if (size > 0) {
        compare_layouts((const char *)data, size);
    }
    return 0;
}
