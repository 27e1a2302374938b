# Defines prejni::prejni and prejni::static. The binding brings jni.h, from its own JDK.
include(CMakeFindDependencyMacro)
find_dependency(Threads)
include("${CMAKE_CURRENT_LIST_DIR}/prejni-targets.cmake")

# prejni::command and prejni_generate_table, unless prejni was built with PREJNI_AGENT=OFF.
include("${CMAKE_CURRENT_LIST_DIR}/prejni-command.cmake" OPTIONAL)
include("${CMAKE_CURRENT_LIST_DIR}/prejni-generate.cmake" OPTIONAL)
