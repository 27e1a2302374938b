# The prejni command. It opens a JVM at run time, so it is tied to no JDK.
add_executable(prejni_command
               argfile.c c_names.c c_table.c fail.c findings.c inspect.c jvm.c
               keep_rules.c loader.c main.c options.c tables.c)
# What only "generate" needs, and the class files that it shares with "check".
target_sources(prejni_command PRIVATE
               binding.c c_functions.c c_header.c class_file.c class_list.c generate.c marks.c
               selected_files.c selecting.c selection.c selector.c short_names.c)
# What only "check" needs.
target_sources(prejni_command PRIVATE
               check.c elf_file.c library.c linking.c linking_report.c natives.c relocations.c
               throwable.c)
add_executable(prejni::command ALIAS prejni_command)
set_target_properties(prejni_command PROPERTIES OUTPUT_NAME prejni EXPORT_NAME command
                      LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.list)
target_include_directories(prejni_command PRIVATE ${PROJECT_SOURCE_DIR}/agent)
target_link_libraries(prejni_command PRIVATE prejni_hotspot prejni_members prejni_classpath
                      Threads::Threads ${CMAKE_DL_LIBS})
target_link_options(prejni_command PRIVATE
                    LINKER:--dynamic-list=${CMAKE_CURRENT_SOURCE_DIR}/exports.list)

include(${PROJECT_SOURCE_DIR}/cmake/prejni-generate.cmake)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/prejni)
install(TARGETS prejni_command EXPORT prejni-command)
install(EXPORT prejni-command NAMESPACE prejni:: DESTINATION ${package_dir})
install(FILES ${PROJECT_SOURCE_DIR}/cmake/prejni-generate.cmake DESTINATION ${package_dir})
