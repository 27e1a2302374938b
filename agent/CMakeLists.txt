add_subdirectory(hotspot)

add_library(prejni_agent SHARED agent.c binding.c loads.c options.c outputs.c
            cache/cache.c cache/classes.c cache/map.c cache/members.c cache/readers.c
            functions/arrays.c functions/buffers.c functions/calls.c functions/direct.c
            functions/fields.c functions/references.c functions/strings.c
            functions/jni_table.c functions/lookups.c
            preload/preload.c preload/search.c)
add_subdirectory(report)
set_target_properties(prejni_agent PROPERTIES OUTPUT_NAME prejni-agent)
prejni_limit_exports(prejni_agent)
# A jump through the PLT shows in functions as short as the replaced ones.
target_compile_options(prejni_agent PRIVATE -fno-plt)
target_include_directories(prejni_agent PRIVATE . ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(prejni_agent PRIVATE prejni_hotspot prejni_members prejni_classpath
                      Threads::Threads ${CMAKE_DL_LIBS})
# nodelete: the VM keeps the callbacks, and bindings the gate, after a loader that loaded it is gone.
target_link_options(prejni_agent PRIVATE LINKER:-z,nodelete)
install(TARGETS prejni_agent LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
