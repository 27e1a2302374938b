# Reads GraalVM's JNI metadata. Knows nothing of a running JVM.
find_path(PREJNI_UTHASH_INCLUDE uthash.h REQUIRED)
find_path(PREJNI_JSON_C_INCLUDE json-c/json.h REQUIRED)
# The archive, so that the agent needs only the C library and can't clash with its host's json-c.
find_library(PREJNI_JSON_C_ARCHIVE libjson-c.a REQUIRED)

add_library(prejni_manifest STATIC document.c entries.c files.c manifest.c names.c)
target_include_directories(prejni_manifest PUBLIC ${PROJECT_SOURCE_DIR}/src)
target_include_directories(prejni_manifest SYSTEM PUBLIC ${PREJNI_UTHASH_INCLUDE}
                           PRIVATE ${PREJNI_JSON_C_INCLUDE})
# By default uthash ends the process when memory runs out.
target_compile_definitions(prejni_manifest PUBLIC HASH_NONFATAL_OOM=1)
target_link_libraries(prejni_manifest PRIVATE prejni_support ${PREJNI_JSON_C_ARCHIVE})
