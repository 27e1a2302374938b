prejni_unit_test(save_test SOURCES save_test.c LIBRARIES manifest_listing)
prejni_unit_test(scan_test SOURCES scan_test.c LIBRARIES prejni_classpath)

add_library(cli_tables MODULE good_table.c bad_table.c)
target_link_libraries(cli_tables PRIVATE prejni::static)

add_library(no_wide_classes MODULE no_wide_classes.c)
target_link_libraries(no_wide_classes PRIVATE prejni_jni)

# Built here for the linters. GenerateTest builds it as a user would, against an installed prejni.
add_subdirectory(${PROJECT_SOURCE_DIR}/examples/generated generated)
