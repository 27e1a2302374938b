# Plain JNI and JVMTI: none of these knows of prejni.
foreach(name asker on_load other_agent recorded)
  add_library(lookup_${name} MODULE ${name}.c)
  target_link_libraries(lookup_${name} PRIVATE prejni_jni Threads::Threads ${CMAKE_DL_LIBS})
endforeach()

set(cache_sources classes.c map.c readers.c)
list(TRANSFORM cache_sources PREPEND ${PROJECT_SOURCE_DIR}/agent/cache/)
prejni_unit_test(cache_test SOURCES cache_test.c ${cache_sources}
                 LIBRARIES prejni_jni Threads::Threads)
target_include_directories(cache_test PRIVATE ${PROJECT_SOURCE_DIR}/agent)
