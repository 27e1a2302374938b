# Reads and writes GraalVM's JNI metadata. Knows nothing of a running JVM.
find_path(PREJNI_UTHASH_INCLUDE uthash.h REQUIRED)
find_path(PREJNI_JSON_C_INCLUDE json-c/json.h REQUIRED)
# The archives, so that the agent needs only the C library and can't clash with its host's copies.
find_library(PREJNI_JSON_C_ARCHIVE libjson-c.a REQUIRED)

# json-c has no hook for its allocator, and before 0.17 it drops keys and text in silence when memory
# runs out. So its allocations go to json.c, which counts the failures.
set(json_c ${CMAKE_CURRENT_BINARY_DIR}/libjson-c.a)
set(renamings malloc calloc realloc strdup)
list(TRANSFORM renamings REPLACE ".+" "--redefine-sym=\\0=pj_json_\\0")
# An archive that was compiled against an old glibc has another name for strdup.
add_custom_command(
  OUTPUT ${json_c} DEPENDS ${PREJNI_JSON_C_ARCHIVE} VERBATIM
  COMMAND ${CMAKE_OBJCOPY} --redefine-sym=__strdup=strdup ${PREJNI_JSON_C_ARCHIVE} ${json_c}
  COMMAND ${CMAKE_OBJCOPY} ${renamings} ${json_c})

add_library(prejni_manifest STATIC
            additions.c disk.c files.c json.c manifest.c merge.c reader.c ${json_c})
target_include_directories(prejni_manifest PUBLIC ${PROJECT_SOURCE_DIR}/src)
target_include_directories(prejni_manifest SYSTEM PUBLIC ${PREJNI_UTHASH_INCLUDE}
                           ${PREJNI_JSON_C_INCLUDE})
# By default uthash ends the process when memory runs out.
target_compile_definitions(prejni_manifest PUBLIC HASH_NONFATAL_OOM=1)
target_link_libraries(prejni_manifest PRIVATE prejni_support ${json_c})
