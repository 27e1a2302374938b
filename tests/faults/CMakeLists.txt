# libfaults fails calls in the product's binaries as they ship: see faults.h.
add_library(faults SHARED jni.c jvmti.c ledger.c libc.c plan.c vm.c)
target_include_directories(faults PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
# It defines malloc, so the compiler must assume nothing about that.
target_compile_options(faults PRIVATE -fno-builtin)
target_link_libraries(faults PUBLIC prejni_jni PRIVATE Threads::Threads ${CMAKE_DL_LIBS})

# Named as prejni's own files are, because the headers' inline functions end up in it.
add_library(prejni-sweeps MODULE sweeps.c)
target_link_libraries(prejni-sweeps PRIVATE faults prejni::prejni Threads::Threads)

if(PREJNI_AGENT)
  add_library(faults_table MODULE table.c)
  target_link_libraries(faults_table PRIVATE prejni::static)
  add_executable(prejni-manifest-sweeps manifest_sweeps.c)
  target_link_libraries(prejni-manifest-sweeps PRIVATE faults prejni_classpath manifest_listing)
  target_link_options(prejni-manifest-sweeps PRIVATE LINKER:--wrap=inflateInit2_)
endif()

find_library(PREJNI_ICD_LOADER libOpenCL.so.1)
if(PREJNI_OPENCL AND PREJNI_ICD_LOADER)
  add_library(faults_opencl MODULE opencl.c)
  set_target_properties(faults_opencl PROPERTIES OUTPUT_NAME OpenCL SUFFIX .so.1
                        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/faulty-opencl)
  target_compile_definitions(faults_opencl PRIVATE ICD_LOADER="${PREJNI_ICD_LOADER}")
  target_link_libraries(faults_opencl PRIVATE faults ${CMAKE_DL_LIBS})
endif()
