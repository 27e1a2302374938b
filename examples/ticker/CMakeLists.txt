# Builds against an installed prejni: cmake -S . -B build -DCMAKE_PREFIX_PATH=PREFIX
cmake_minimum_required(VERSION 3.21)
project(ticker LANGUAGES C)

find_package(prejni REQUIRED)
set(JDK $ENV{JAVA_HOME} CACHE PATH "The JDK whose jni.h to use")
set(LIBRARY prejni::static CACHE STRING "prejni::static or prejni::prejni")

add_library(ticker MODULE ticker.c)
target_include_directories(ticker PRIVATE ${JDK}/include ${JDK}/include/linux)
target_link_libraries(ticker PRIVATE ${LIBRARY} Threads::Threads)
