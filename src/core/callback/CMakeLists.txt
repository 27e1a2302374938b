# Threads, tokens, the queue and exit.
if(Java_VERSION VERSION_LESS 9)
  set(for_java_8)
else()
  set(for_java_8 --release 8)
endif()

# Each class is compiled into the library, as NAME.inc.
set(embedded)
foreach(name ContextLoader ExitHook)
  set(class ${CMAKE_CURRENT_BINARY_DIR}/org/prejni/internal/${name}.class)
  set(bytes ${CMAKE_CURRENT_BINARY_DIR}/${name}.inc)
  add_custom_command(
    OUTPUT ${bytes}
    BYPRODUCTS ${class}
    COMMAND ${Java_JAVAC_EXECUTABLE} ${for_java_8} -Xlint:all,-options -Werror
            -d ${CMAKE_CURRENT_BINARY_DIR} ${CMAKE_CURRENT_SOURCE_DIR}/${name}.java
    COMMAND ${CMAKE_COMMAND} -DINPUT=${class} -DOUTPUT=${bytes}
            -P ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
    DEPENDS ${name}.java ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
    VERBATIM)
  list(APPEND embedded ${bytes})
endforeach()
add_custom_target(prejni_boot_classes DEPENDS ${embedded})

foreach(library prejni_shared prejni_static)
  target_sources(${library} PRIVATE boot_class.c callbacks.c caller.c context_loader.c
                                    dispatch.c exit_guard.c ring.c threads.c)
  target_include_directories(${library} PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
  add_dependencies(${library} prejni_boot_classes)
endforeach()
