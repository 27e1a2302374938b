# Plain JNI and JVMTI: none of these knows of prejni.
foreach(name asker on_load other_agent)
  add_library(lookup_${name} MODULE ${name}.c)
  target_link_libraries(lookup_${name} PRIVATE prejni_jni Threads::Threads)
endforeach()
