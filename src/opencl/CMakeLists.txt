# The OpenCL binding's native half. It opens the ICD loader at run time, and travels in the jar.
find_path(PREJNI_OPENCL_HEADERS CL/cl.h REQUIRED)

add_library(prejni-opencl MODULE calls.c launch.c library.c memory.c signals.c imports.c
                                 futex_wait.c trampolines.c)
target_include_directories(prejni-opencl SYSTEM PRIVATE ${PREJNI_OPENCL_HEADERS})
target_compile_definitions(prejni-opencl PRIVATE CL_TARGET_OPENCL_VERSION=300)
target_link_libraries(prejni-opencl PRIVATE prejni::static Threads::Threads ${CMAKE_DL_LIBS})
prejni_limit_exports(prejni-opencl)
