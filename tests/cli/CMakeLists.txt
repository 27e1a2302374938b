prejni_unit_test(save_test SOURCES save_test.c LIBRARIES prejni_manifest)

# Built here for the linters. GenerateTest builds it as a user would, against an installed prejni.
add_subdirectory(${PROJECT_SOURCE_DIR}/examples/generated generated)
