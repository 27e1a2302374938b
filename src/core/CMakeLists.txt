# libprejni, shared and static. The two differ in the visibility of the public symbols.
foreach(linkage SHARED STATIC)
  string(TOLOWER prejni_${linkage} library)
  add_library(${library} ${linkage}
              access/agent_link.c access/arguments.c access/classes.c access/conversions.c
              access/fields.c access/first_use.c
              access/handles.c access/java.c access/methods.c access/peers.c access/rows.c
              access/counted_peers.c access/peer_users.c
              access/spans.c access/status.c access/strings.c
              access/throw.c access/unsafe.c
              bind/linker.c bind/loaders.c bind/mismatch.c bind/natives.c bind/on_load.c
              bind/resolve.c bind/shading_options.c bind/table.c
              os/posix.c os/posix_exit.c os/windows.c
              $<TARGET_OBJECTS:prejni_support>)
  set_target_properties(${library} PROPERTIES OUTPUT_NAME prejni)
  target_compile_definitions(${library} PRIVATE PREJNI_BUILDING_${linkage})
  if(NOT WIN32)
    target_compile_options(${library} PRIVATE -fno-semantic-interposition -fno-plt)
  endif()
  target_include_directories(${library}
    PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
           $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>
           $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
    PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(${library} PUBLIC $<BUILD_INTERFACE:prejni_jni>
                        PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
endforeach()
add_subdirectory(callback)
set_target_properties(prejni_shared PROPERTIES EXPORT_NAME prejni SOVERSION 2)
prejni_limit_exports(prejni_shared)
set_target_properties(prejni_static PROPERTIES EXPORT_NAME static)
add_library(prejni::prejni ALIAS prejni_shared)
add_library(prejni::static ALIAS prejni_static)

include(${PROJECT_SOURCE_DIR}/cmake/Package.cmake)
