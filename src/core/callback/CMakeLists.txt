# Threads, tokens, the queue and exit.
if(Java_VERSION VERSION_LESS 9)
  set(for_java_8)
else()
  set(for_java_8 --release 8)
endif()
set(guard_class ${CMAKE_CURRENT_BINARY_DIR}/org/prejni/internal/ExitGuard.class)
set(guard_bytes ${CMAKE_CURRENT_BINARY_DIR}/exit_guard_class.inc)
add_custom_command(
  OUTPUT ${guard_bytes}
  BYPRODUCTS ${guard_class}
  COMMAND ${Java_JAVAC_EXECUTABLE} ${for_java_8} -Xlint:all,-options -Werror
          -d ${CMAKE_CURRENT_BINARY_DIR} ${CMAKE_CURRENT_SOURCE_DIR}/ExitGuard.java
  COMMAND ${CMAKE_COMMAND} -DINPUT=${guard_class} -DOUTPUT=${guard_bytes}
          -P ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
  DEPENDS ExitGuard.java ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
  VERBATIM)
add_custom_target(prejni_exit_guard DEPENDS ${guard_bytes})

foreach(library prejni_shared prejni_static)
  target_sources(${library} PRIVATE callbacks.c dispatch.c exit_guard.c ring.c threads.c)
  target_include_directories(${library} PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
  add_dependencies(${library} prejni_exit_guard)
endforeach()
