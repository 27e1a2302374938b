# prejni_generate_table(<target> OUTPUT <header> MANIFESTS <file or folder>...
#                       CLASS_PATH <jar, folder, folder/* or add_jar target>...
#                       [NAME <identifier>] [DEPENDS <file or target>...])
#
# Writes the header before <target> compiles, and again when a manifest or a class changes. The
# header's folder joins the target's include path. Relative inputs start from the current source
# folder, and a relative OUTPUT from the current binary folder.
function(prejni_generate_table target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "OUTPUT;NAME" "MANIFESTS;CLASS_PATH;DEPENDS")
  if(DEFINED arg_UNPARSED_ARGUMENTS OR NOT arg_OUTPUT OR NOT arg_MANIFESTS OR NOT arg_CLASS_PATH)
    message(FATAL_ERROR "Usage: prejni_generate_table(<target> OUTPUT <header> MANIFESTS <path>... "
                        "CLASS_PATH <path or jar target>... [NAME <name>] [DEPENDS <file>...])")
  endif()
  get_filename_component(header "${arg_OUTPUT}" ABSOLUTE BASE_DIR "${CMAKE_CURRENT_BINARY_DIR}")
  set(arguments --output "${header}")
  set(inputs ${arg_DEPENDS})
  if(arg_NAME)
    list(APPEND arguments --name "${arg_NAME}")
  endif()
  if(Java_JAVAC_EXECUTABLE)
    # The JDK that compiles the classes can read them.
    get_filename_component(javac "${Java_JAVAC_EXECUTABLE}" REALPATH)
    get_filename_component(java_home "${javac}/../.." ABSOLUTE)
    list(APPEND arguments --java-home "${java_home}")
  endif()

  foreach(element IN LISTS arg_CLASS_PATH)
    if(TARGET "${element}")
      get_target_property(path "${element}" JAR_FILE)
      if(NOT path)
        message(FATAL_ERROR "prejni_generate_table: ${element} is not a target of add_jar")
      endif()
      set(files "${element}" "${path}")
    else()
      get_filename_component(path "${element}" ABSOLUTE)
      if(path MATCHES "/\\*$")
        file(GLOB files CONFIGURE_DEPENDS "${path}.jar" "${path}.JAR")
      elseif(IS_DIRECTORY "${path}" OR NOT path MATCHES "\\.(jar|JAR|war|zip)$")
        file(GLOB_RECURSE files CONFIGURE_DEPENDS "${path}/*.class")
      else()
        set(files "${path}")
      endif()
    endif()
    list(APPEND arguments --class-path "${path}")
    list(APPEND inputs ${files})
  endforeach()

  foreach(manifest IN LISTS arg_MANIFESTS)
    get_filename_component(path "${manifest}" ABSOLUTE)
    set(files "${path}")
    if(IS_DIRECTORY "${path}")
      file(GLOB_RECURSE files CONFIGURE_DEPENDS "${path}/*.json")
    endif()
    list(APPEND arguments "${path}")
    list(APPEND inputs ${files})
  endforeach()

  # A file that goes away leaves no newer time behind, so the list of files is an input too.
  string(SHA1 id "${header}")
  set(listing "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/prejni-${id}.inputs")
  file(GENERATE OUTPUT "${listing}" CONTENT "${inputs}")

  add_custom_command(
    OUTPUT "${header}"
    COMMAND prejni::command generate ${arguments}
    DEPENDS prejni::command "${listing}" ${inputs}
    COMMENT "Generating the JNI table ${arg_OUTPUT}"
    VERBATIM)
  get_filename_component(folder "${header}" DIRECTORY)
  target_sources(${target} PRIVATE "${header}")
  target_include_directories(${target} PRIVATE "${folder}")
endfunction()
