# The native half of org.prejni.tests.soak, which scripts/check/soak runs.
add_library(soak_driver MODULE driver.c)
target_link_libraries(soak_driver PRIVATE prejni::prejni Threads::Threads)

# Races with no JVM, which ThreadSanitizer can therefore watch.
if(PREJNI_AGENT AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  prejni_unit_test(gate_test SOURCES gate_test.c ${PROJECT_SOURCE_DIR}/agent/hotspot/gate.c
                   LIBRARIES prejni_jni Threads::Threads)
  target_include_directories(gate_test PRIVATE ${PROJECT_SOURCE_DIR}/agent
                             ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
endif()
