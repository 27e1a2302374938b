add_library(manifest_listing STATIC listing.c)
target_link_libraries(manifest_listing PUBLIC prejni_manifest)
target_include_directories(manifest_listing PUBLIC .)

prejni_unit_test(manifest_test SOURCES manifest_test.c LIBRARIES manifest_listing)
target_compile_definitions(manifest_test PRIVATE SAMPLES="${CMAKE_CURRENT_SOURCE_DIR}/samples")

add_executable(list_manifest list_manifest.c)
target_link_libraries(list_manifest PRIVATE manifest_listing)
