# The native halves of SignalsTest. The greedy driver and its parts have a folder to themselves,
# which only the driver's own search path names.
add_library(signals_bystander MODULE bystander.c)
target_link_libraries(signals_bystander PRIVATE prejni_jni ${CMAKE_DL_LIBS})

set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/greedy)
add_library(greedy_runtime SHARED part.c grab.c)
add_library(greedy_compiler MODULE part.c grab.c)
add_library(greedy_linker MODULE part.c grab.c)
foreach(part runtime compiler linker)
  target_compile_definitions(greedy_${part} PRIVATE PART="${part}")
endforeach()
# One has its imports in pages that are read-only by the time it runs.
target_compile_options(greedy_compiler PRIVATE -fno-plt)
target_link_options(greedy_compiler PRIVATE LINKER:-z,relro LINKER:-z,now)

add_library(greedy MODULE driver.c grab.c)
target_include_directories(greedy SYSTEM PRIVATE ${PREJNI_OPENCL_HEADERS})
target_compile_definitions(greedy PRIVATE CL_TARGET_OPENCL_VERSION=300
                                          STUB="$<TARGET_FILE:stub_icd>")
target_link_libraries(greedy PRIVATE greedy_runtime Threads::Threads ${CMAKE_DL_LIBS})
file(GENERATE OUTPUT ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/greedy.icd CONTENT "$<TARGET_FILE:greedy>\n")
