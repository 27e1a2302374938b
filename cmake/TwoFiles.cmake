# Makes and installs share/prejni/prejni.h and prejni.c, from whatever libprejni.a is made of.
set(two_files_folder ${PROJECT_BINARY_DIR}/share/prejni)
set(two_files ${two_files_folder}/prejni.h ${two_files_folder}/prejni.c)

set(joined)
foreach(target prejni_support prejni_static)
  get_target_property(folder ${target} SOURCE_DIR)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources INCLUDE REGEX "\\.c$")
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${folder})
    list(APPEND joined ${source})
  endforeach()
endforeach()

file(GLOB_RECURSE public_headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/*.h
     ${PROJECT_BINARY_DIR}/include/*.h)
# The archive stands for the private headers and the boot classes: it changes with each of them.
add_custom_command(
  OUTPUT ${two_files}
  COMMAND ${CMAKE_COMMAND} "-DSOURCES=${joined}" -DOUTPUT=${two_files_folder}
          "-DFOLDERS=$<TARGET_PROPERTY:prejni_static,INCLUDE_DIRECTORIES>"
          -P ${CMAKE_CURRENT_LIST_DIR}/Amalgamate.cmake
  DEPENDS prejni_static ${public_headers} ${CMAKE_CURRENT_LIST_DIR}/Amalgamate.cmake
  VERBATIM)
add_custom_target(prejni_two_files ALL DEPENDS ${two_files})
install(FILES ${two_files} DESTINATION ${CMAKE_INSTALL_DATADIR}/prejni)

if(PREJNI_TESTS)
  # Shows at once when two sources use one name. Two variables would become one without a word.
  add_library(prejni_joined OBJECT ${two_files_folder}/prejni.c)
  target_compile_options(prejni_joined PRIVATE -O0 -g0 -U_GNU_SOURCE -Wredundant-decls)
  # A binding compiles it with its own warnings, and these are common.
  target_compile_options(prejni_joined PRIVATE -Wundef -Wstrict-prototypes -Wpointer-arith
                                               -Wcast-align$<$<C_COMPILER_ID:GNU>:=strict>)
  target_link_libraries(prejni_joined PRIVATE prejni_jni)
  add_dependencies(prejni_joined prejni_two_files)
endif()
