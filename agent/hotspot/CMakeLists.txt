# All that knows HotSpot's internals.
add_library(prejni_hotspot OBJECT allow_list.c boxes.c caller.c current_thread.c definer.c
            field_table.c heap_gate.c hotspot.c java_calls.c klass.c layout.c loaded_class.c
            pinning.c vm_structs.c)
target_include_directories(prejni_hotspot
                           PUBLIC ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(prejni_hotspot PUBLIC prejni_jni Threads::Threads ${CMAKE_DL_LIBS})
