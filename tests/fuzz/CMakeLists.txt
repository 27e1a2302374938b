# libFuzzer targets, which scripts/check/fuzz builds with clang. In any other build each is a test
# that replays inputs/NAME: the seeds, and every input that once failed.
option(PREJNI_LIBFUZZER "Link the fuzz targets with libFuzzer" OFF)
mark_as_advanced(PREJNI_LIBFUZZER)
if(NOT PREJNI_AGENT)
  return()
endif()

# --exclude-libs would hide the sanitizer's malloc from the C library.
set_directory_properties(PROPERTIES LINK_OPTIONS "")

add_library(fuzz_shared STATIC fuzz.c)
target_link_libraries(fuzz_shared PUBLIC manifest_listing)
target_include_directories(fuzz_shared PUBLIC ../manifest ${PROJECT_SOURCE_DIR}/agent)
target_link_options(fuzz_shared PUBLIC LINKER:--wrap=fsync)
add_custom_target(fuzz_targets)

function(fuzz_target name)
  add_executable(fuzz_${name} ${name}.c ${ARGN})
  target_link_libraries(fuzz_${name} PRIVATE fuzz_shared)
  add_dependencies(fuzz_targets fuzz_${name})
  if(PREJNI_LIBFUZZER)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  else()
    target_sources(fuzz_${name} PRIVATE replay.c)
    add_test(NAME fuzz_${name} COMMAND fuzz_${name} ${CMAKE_CURRENT_SOURCE_DIR}/inputs/${name})
  endif()
endfunction()

fuzz_target(manifest)
fuzz_target(jar)
target_link_libraries(fuzz_jar PRIVATE prejni_classpath)
target_include_directories(fuzz_jar SYSTEM PRIVATE ${PREJNI_MINIZIP_INCLUDE})
target_link_options(fuzz_jar PRIVATE LINKER:--wrap=pj_each_class_path_link)
fuzz_target(library ${PROJECT_SOURCE_DIR}/src/cli/elf_file.c ${PROJECT_SOURCE_DIR}/src/cli/library.c
            ${PROJECT_SOURCE_DIR}/src/cli/fail.c)
target_link_libraries(fuzz_library PRIVATE prejni_jni)
target_include_directories(fuzz_library PRIVATE ${PROJECT_SOURCE_DIR}/include)
fuzz_target(names)
fuzz_target(options ${PROJECT_SOURCE_DIR}/agent/options.c)
fuzz_target(argfile ${PROJECT_SOURCE_DIR}/src/cli/argfile.c ${PROJECT_SOURCE_DIR}/src/cli/fail.c)
target_link_options(fuzz_argfile PRIVATE
                    LINKER:--wrap=pj_fail,--wrap=pj_file_read,--wrap=pj_text_clear)
foreach(parser class_file selector)
  fuzz_target(${parser} ${PROJECT_SOURCE_DIR}/src/cli/${parser}.c ${PROJECT_SOURCE_DIR}/src/cli/fail.c)
endforeach()
target_link_libraries(fuzz_class_file PRIVATE prejni_jni)
