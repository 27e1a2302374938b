# An OpenCL driver that does on demand what real ones do rarely. OCL_ICD_VENDORS selects it.
add_library(stub_icd MODULE commands.c context.c control.c objects.c platform.c program.c worker.c)
target_include_directories(stub_icd SYSTEM PRIVATE ${PREJNI_OPENCL_HEADERS})
target_compile_definitions(stub_icd PRIVATE CL_TARGET_OPENCL_VERSION=300)
# OpenCL fixes the signatures, and the stub ignores most of what they pass.
target_compile_options(stub_icd PRIVATE -Wno-unused-parameter)
target_link_libraries(stub_icd PRIVATE prejni_jni Threads::Threads)
file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/tests/stub-vendors/stub.icd
     CONTENT "$<TARGET_FILE:stub_icd>\n")
