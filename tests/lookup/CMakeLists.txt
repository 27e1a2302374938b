# Plain JNI and JVMTI: none of these knows of prejni.
foreach(name asker on_load other_agent)
  add_library(lookup_${name} MODULE ${name}.c)
  target_link_libraries(lookup_${name} PRIVATE prejni_jni Threads::Threads)
endforeach()

prejni_unit_test(lookup_table_test SOURCES table_test.c ${PROJECT_SOURCE_DIR}/agent/cache/map.c
                 LIBRARIES prejni_jni Threads::Threads)
target_include_directories(lookup_table_test PRIVATE ${PROJECT_SOURCE_DIR}/agent)
