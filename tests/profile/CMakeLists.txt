# Plain JNI and JVMTI: neither knows of prejni.
foreach(name work watcher)
  add_library(profile_${name} MODULE ${name}.c)
  target_link_libraries(profile_${name} PRIVATE prejni_jni Threads::Threads)
endforeach()
# So that its last call is a jump, in every kind of build.
target_compile_options(profile_work PRIVATE -O2)

prejni_unit_test(timing_test SOURCES timing_test.c ${PROJECT_SOURCE_DIR}/agent/report/timing.c)
target_include_directories(timing_test PRIVATE ${PROJECT_SOURCE_DIR}/agent)
target_compile_definitions(timing_test PRIVATE _GNU_SOURCE)
