add_library(agent_probe MODULE probe.c)
target_include_directories(agent_probe PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(agent_probe PRIVATE prejni_jni Threads::Threads ${CMAKE_DL_LIBS})

add_library(agent_meddler MODULE meddler.c)
target_link_libraries(agent_meddler PRIVATE prejni_jni)

add_library(agent_stopped_read MODULE stopped_read.c)
target_link_libraries(agent_stopped_read PRIVATE prejni::prejni Threads::Threads)
