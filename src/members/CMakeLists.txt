# A loaded class's members and supertypes, for the agent and the command.
add_library(prejni_members STATIC declared.c hierarchy.c resolver.c supertypes.c)
target_link_libraries(prejni_members PUBLIC prejni_jni prejni_manifest)
