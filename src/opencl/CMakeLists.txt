# The OpenCL binding's native half. It opens the ICD loader at run time, and travels in the jar.
find_path(PREJNI_OPENCL_HEADERS CL/cl.h REQUIRED)

add_library(prejni-opencl MODULE calls.c launch.c library.c memory.c
                                 futex_wait.c trampolines.c)
target_include_directories(prejni-opencl SYSTEM PRIVATE ${PREJNI_OPENCL_HEADERS})
target_compile_definitions(prejni-opencl PRIVATE CL_TARGET_OPENCL_VERSION=300)
target_link_libraries(prejni-opencl PRIVATE prejni::static Threads::Threads ${CMAKE_DL_LIBS})
prejni_limit_exports(prejni-opencl)

# The guard of the signal handlers. constructor_hook.c embeds the small library.
add_library(prejni-constructor-hook MODULE constructor_hook_library.c)
set_target_properties(prejni-constructor-hook
                      PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
set(hook_library ${CMAKE_CURRENT_BINARY_DIR}/libprejni-constructor-hook.so)
set_source_files_properties(constructor_hook.c PROPERTIES OBJECT_DEPENDS ${hook_library}
                            COMPILE_DEFINITIONS PJ_HOOK_LIBRARY="${hook_library}")
add_dependencies(prejni-opencl prejni-constructor-hook)
target_sources(prejni-opencl PRIVATE constructor_hook.c driver_libraries.c imports.c search_path.c
                                     signals.c)
