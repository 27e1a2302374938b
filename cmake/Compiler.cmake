# Settings for every target of this project.
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

add_compile_definitions(_GNU_SOURCE)
configure_file(${CMAKE_CURRENT_LIST_DIR}/version.h.in include/prejni/version.h @ONLY)
include_directories(${PROJECT_BINARY_DIR}/include)
add_compile_options(-Wall -Wextra -Wconversion -Wshadow $<$<BOOL:${PREJNI_WERROR}>:-Werror>)
if(NOT WIN32 AND NOT APPLE)
  add_link_options(LINKER:-z,defs LINKER:--exclude-libs,ALL)
endif()

set(THREADS_PREFER_PTHREAD_FLAG ON)
find_package(Threads REQUIRED)

# Links the target under the version script exports.map of the current folder. Windows and macOS
# have none: a library there exports only what its sources mark.
function(prejni_limit_exports target)
  if(NOT WIN32 AND NOT APPLE)
    set(script ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
    target_link_options(${target} PRIVATE LINKER:--version-script=${script})
    set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS ${script})
  endif()
endfunction()
