prejni_unit_test(save_test SOURCES save_test.c LIBRARIES manifest_listing)
prejni_unit_test(scan_test SOURCES scan_test.c LIBRARIES prejni_classpath)

add_library(cli_tables MODULE good_table.c bad_table.c)
target_link_libraries(cli_tables PRIVATE prejni::static)

add_library(cli_natives MODULE natives.c)
target_link_libraries(cli_natives PRIVATE prejni_jni)

add_library(cli_native_rows MODULE native_rows.c)
target_link_libraries(cli_native_rows PRIVATE prejni::static)

add_library(no_wide_classes MODULE no_wide_classes.c)
target_link_libraries(no_wide_classes PRIVATE prejni_jni)

# Built here for the linters. GenerateTest builds it as a user would, against an installed prejni.
add_subdirectory(${PROJECT_SOURCE_DIR}/examples/generated generated)
