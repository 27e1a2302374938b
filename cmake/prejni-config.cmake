# Defines prejni::prejni and prejni::static. The binding brings jni.h, from its own JDK.
include(CMakeFindDependencyMacro)
find_dependency(Threads)
include("${CMAKE_CURRENT_LIST_DIR}/prejni-targets.cmake")
