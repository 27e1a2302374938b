# One binding, before and after moving to prejni. docs/migration.md explains it, and how to run it.
cmake_minimum_required(VERSION 3.21)
project(migration LANGUAGES C)

find_package(Java REQUIRED COMPONENTS Development)
include(UseJava)
add_jar(counter_jar SOURCES Counter.java OUTPUT_NAME counter)

# jni.h, from the JDK that compiles the class.
file(REAL_PATH ${Java_JAVAC_EXECUTABLE} javac)
cmake_path(SET jdk NORMALIZE ${javac}/../..)
include_directories(SYSTEM ${jdk}/include ${jdk}/include/linux)

add_library(before MODULE before.c)

if(NOT TARGET prejni::static)
  find_package(prejni REQUIRED)
endif()
add_library(after MODULE after.c)
target_link_libraries(after PRIVATE prejni::static)
prejni_generate_table(after OUTPUT ids.h CLASS_PATH counter_jar PACKAGES com.example
                      CLASSES com.example.Counter:total,onChange java.lang.ArithmeticException:)
