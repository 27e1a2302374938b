# A binding whose glue, keep rules and manifest are generated from its annotated class.
#
#   cmake -S examples/generated -B /tmp/tally -DCMAKE_PREFIX_PATH=<where prejni is installed>
#   cmake --build /tmp/tally
#   java -Djava.library.path=/tmp/tally -cp /tmp/tally/tally.jar com.example.Tally
cmake_minimum_required(VERSION 3.21)
project(tally LANGUAGES C)

find_package(Java REQUIRED COMPONENTS Development)
include(UseJava)
if(NOT TARGET prejni::static)
  find_package(prejni REQUIRED)
endif()

add_jar(tally_jar SOURCES Tally.java OUTPUT_NAME tally)

add_library(tally MODULE tally.c)
target_link_libraries(tally PRIVATE prejni::static)
prejni_generate_table(tally OUTPUT ids.h CLASS_PATH tally_jar
                      ANNOTATIONS "com.example.Tally$UsedFromC"
                      KEEP_RULES tally.pro MANIFEST_OUTPUT reachability-metadata.json)

# jni.h, from the JDK that compiles the class.
file(REAL_PATH ${Java_JAVAC_EXECUTABLE} javac)
cmake_path(SET jdk NORMALIZE ${javac}/../..)
target_include_directories(tally SYSTEM PRIVATE ${jdk}/include ${jdk}/include/linux)
