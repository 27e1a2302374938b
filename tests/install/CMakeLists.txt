# The pins of the ABI, and what scripts/check/versions runs.
prejni_unit_test(abi_test SOURCES abi_test.c LIBRARIES prejni::static)
target_include_directories(abi_test PRIVATE ${PROJECT_SOURCE_DIR}/src)

add_library(sample MODULE binding/sample.c)
target_link_libraries(sample PRIVATE prejni::static Threads::Threads)

# Libraries find an agent by its name.
add_library(other_version_agent SHARED other_agent.c)
target_link_libraries(other_version_agent PRIVATE prejni_jni)
target_include_directories(other_version_agent PRIVATE ${PROJECT_SOURCE_DIR}/src)
set_target_properties(other_version_agent PROPERTIES OUTPUT_NAME prejni-agent
                      LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/other-version)

add_library(plain_vm MODULE plain_vm.c)
target_link_libraries(plain_vm PRIVATE prejni_jni)

# For the linters. scripts/check/port runs it on musl.
add_library(without_vm OBJECT without_vm.c)
target_include_directories(without_vm PRIVATE ${PROJECT_SOURCE_DIR}/src)
