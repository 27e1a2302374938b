# Text helpers that the library, the agent and the command each compile in.
add_library(prejni_support OBJECT spelling.c text.c)
target_include_directories(prejni_support PUBLIC ${PROJECT_SOURCE_DIR}/src)
