# What the library, the agent and the command each compile in.
add_library(prejni_support OBJECT descriptors.c names.c shading.c suggest.c
            table_rules.c text.c utf8.c)
target_include_directories(prejni_support PUBLIC ${PROJECT_SOURCE_DIR}/src
                           ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(prejni_support PUBLIC prejni_jni)
