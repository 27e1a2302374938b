/* The native half of the classes that ShadingTest compiles under several names. */
#include "check.h"

#include <string.h>

#define CODEC "com/example/codec/Codec"

static prejni_class codec, neighbour;
static prejni_long_field total;
static prejni_object_field parts;
static prejni_method wrap;
static const prejni_member members[] = {
    PREJNI_CLASS(&codec, CODEC),
    PREJNI_FIELD(&total, CODEC, "total"),
    PREJNI_OBJECT_FIELD(&parts, CODEC, "parts", "[L" CODEC ";"),
    PREJNI_METHOD(&wrap, CODEC, "wrap", "(Lorg/dep/Log;JL" CODEC ";)Lcom/example/codecs/Kept;"),
    PREJNI_CLASS(&neighbour, "com/example/codecs/Kept"),
};

static void JNICALL add(JNIEnv *env, jobject self, jint more) {
    prejni_set_long(env, self, total, prejni_get_long(env, self, total) + more);
}

static void refuse(JNIEnv *env, prejni_options options) {
    prejni_table *table;
    prejni_status status = prejni_bind_with(vm_of(env), members, COUNT(members), &options, &table);
    CHECK(threw(env, ILLEGAL_ARGUMENT) && status == PREJNI_BAD_ARGUMENT && table == NULL);
}

static void check_bad_options(JNIEnv *env) {
    static const prejni_relocation pairs[] = {{NULL, "a"}, {"a", NULL},  {"", "a"},  {"a..b", "c"},
                                              {"a", "/b"}, {"a.*", "b"}, {"a;", "b"}};
    const size_t size = sizeof(prejni_options);
    for (size_t i = 0; i < COUNT(pairs); i++) {
        refuse(env, (prejni_options){size, .relocations = &pairs[i], .relocation_count = 1});
    }
    refuse(env, (prejni_options){size, .relocation_count = 1});
    refuse(env, (prejni_options){size, .loading_class = ""});
    refuse(env, (prejni_options){size, .loading_class = "Loader"});
    refuse(env, (prejni_options){size, .loading_class = CODEC, .package_prefix = "a/"});
    refuse(env, (prejni_options){size, .loading_class = CODEC, .shaded_package = "com/exam"});
    refuse(env, (prejni_options){size, .loading_class = CODEC, .shaded_package = "org/example"});
}

/* RELOCATIONS holds pairs of words. */
JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM *vm, void *reserved) {
    (void)reserved;
    JNIEnv *env;
    (*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_8);
    check_bad_options(env);

    char words[256];
    const char *given = getenv("RELOCATIONS");
    snprintf(words, sizeof words, "%s", given == NULL ? "" : given);
    prejni_relocation pairs[4];
    prejni_options options = PREJNI_OPTIONS_INIT;
    for (char *word = strtok(words, " "); word != NULL; word = strtok(NULL, " ")) {
        pairs[options.relocation_count++] = (prejni_relocation){word, strtok(NULL, " ")};
    }
    options.relocations = pairs;
    options.loading_class = getenv("LOADING_CLASS");
    options.shaded_package = getenv("SHADED_PACKAGE");
    options.package_prefix = getenv("PACKAGE_PREFIX");
    static prejni_table *table;
    if (prejni_bind_with(vm, members, COUNT(members), &options, &table) != PREJNI_OK) {
        return JNI_ERR;
    }
    JNINativeMethod method = {"add", "(I)V", (void *)add};
    jclass klass = prejni_class_of(env, codec);
    return (*env)->RegisterNatives(env, klass, &method, 1) == JNI_OK ? JNI_VERSION_1_8 : JNI_ERR;
}
