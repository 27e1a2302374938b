# Has Maven build the product's jars, and installs them to share/java.
find_program(PREJNI_MAVEN mvn DOC "Apache Maven")
if(NOT PREJNI_MAVEN)
  message(FATAL_ERROR "The jars need Maven (mvn). Install it, or configure with -DPREJNI_JAVA=OFF.")
endif()

set(modules annotations dispatch)
if(PREJNI_AGENT)
  list(APPEND modules agent)
endif()
if(PREJNI_OPENCL)
  list(APPEND modules opencl)
endif()

set(jars)
set(inputs ${PROJECT_SOURCE_DIR}/java/pom.xml)
foreach(module IN LISTS modules)
  set(folder ${PROJECT_SOURCE_DIR}/java/${module})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/src/main/*)
  list(APPEND inputs ${folder}/pom.xml ${sources})
  list(APPEND jars ${PROJECT_BINARY_DIR}/java/prejni-${module}/prejni-${module}.jar)
endforeach()
# These jars carry a library and its notices.
if(PREJNI_AGENT)
  file(GLOB_RECURSE unpacker ${PROJECT_SOURCE_DIR}/java/opencl/NativeLibrary.java)
  list(APPEND inputs prejni_agent ${unpacker} ${PROJECT_BINARY_DIR}/notices/prejni-agent-NOTICES.txt)
endif()
if(PREJNI_OPENCL)
  list(APPEND inputs prejni-opencl ${PROJECT_BINARY_DIR}/notices/prejni-opencl-NOTICES.txt)
endif()

list(JOIN modules "," projects)
add_custom_command(
  OUTPUT ${jars}
  COMMAND ${CMAKE_COMMAND} -E env JAVA_HOME=${PREJNI_JDK_HOME}
          ${PREJNI_MAVEN} --batch-mode --quiet --file ${PROJECT_SOURCE_DIR}/java/pom.xml
          -Dprejni.build=${PROJECT_BINARY_DIR} -Dmaven.test.skip --projects ${projects} package
  # Maven leaves a jar alone if its content is the same, and the build would run it every time.
  COMMAND ${CMAKE_COMMAND} -E touch_nocreate ${jars}
  DEPENDS ${inputs}
  COMMENT "Building the jars with Maven"
  VERBATIM)
add_custom_target(prejni_jars ALL DEPENDS ${jars})
install(FILES ${jars} DESTINATION ${CMAKE_INSTALL_DATADIR}/java)
