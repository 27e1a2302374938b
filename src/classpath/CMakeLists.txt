# Jars, folders, and finding manifests in them.
find_path(PREJNI_MINIZIP_INCLUDE minizip/unzip.h REQUIRED)
# The archives, so that the agent needs only the C library and can't clash with its host's copies.
find_library(PREJNI_MINIZIP_ARCHIVE libminizip.a REQUIRED)
find_library(PREJNI_ZLIB_ARCHIVE libz.a REQUIRED)

add_library(prejni_classpath STATIC archive.c class_path.c scan.c)
target_include_directories(prejni_classpath SYSTEM PRIVATE ${PREJNI_MINIZIP_INCLUDE})
target_link_libraries(prejni_classpath PUBLIC prejni_manifest
                      PRIVATE ${PREJNI_MINIZIP_ARCHIVE} ${PREJNI_ZLIB_ARCHIVE})
