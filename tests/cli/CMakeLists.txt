prejni_unit_test(save_test SOURCES save_test.c LIBRARIES prejni_manifest)
