# Plain JNI and JVMTI: the random steps, and another agent to run them beside.
add_library(differential MODULE call_steps.c data_steps.c other_agent.c program.c served.c)
target_link_libraries(differential PRIVATE prejni_jni Threads::Threads ${CMAKE_DL_LIBS})
