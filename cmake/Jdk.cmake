# Finds the JDK (JAVA_HOME, else the javac on the path) and offers its headers as prejni_jni.
find_package(Java 17 REQUIRED COMPONENTS Development)
file(REAL_PATH ${Java_JAVAC_EXECUTABLE} javac)
cmake_path(GET javac PARENT_PATH jdk_bin)
cmake_path(GET jdk_bin PARENT_PATH PREJNI_JDK_HOME)

add_library(prejni_jni INTERFACE)
target_include_directories(prejni_jni SYSTEM INTERFACE
                           ${PREJNI_JDK_HOME}/include ${PREJNI_JDK_HOME}/include/linux)
