# prejni_generate_table(<target> OUTPUT <header>
#                       CLASS_PATH <jar, folder, folder/* or add_jar target>...
#                       [PACKAGES <package>...] [ANNOTATIONS <annotation>...] [CLASSES <class>...]
#                       [MANIFESTS <file or folder>...]
#                       [OPTIONAL <class>...] [PEERS <field>...] [EXCLUDE <class>...]
#                       [JAVA_NAMES] [NAME <identifier>]
#                       [KEEP_RULES <file>] [MANIFEST_OUTPUT <file>] [DEPENDS <file or target>...])
#
# Writes the outputs before <target> compiles, and again when a manifest or a class changes. The
# header's folder joins the target's include path. Relative inputs start from the current source
# folder, and relative outputs from the current binary folder.
function(prejni_generate_table target)
  set(lists PACKAGES ANNOTATIONS CLASSES OPTIONAL PEERS EXCLUDE)
  set(options --package --annotation --class --optional --peer --exclude)
  cmake_parse_arguments(PARSE_ARGV 1 arg "JAVA_NAMES" "OUTPUT;NAME;KEEP_RULES;MANIFEST_OUTPUT"
                        "MANIFESTS;CLASS_PATH;DEPENDS;${lists}")
  if(DEFINED arg_UNPARSED_ARGUMENTS OR NOT arg_OUTPUT OR NOT arg_CLASS_PATH)
    message(FATAL_ERROR "Usage: prejni_generate_table(<target> OUTPUT <header> "
                        "CLASS_PATH <path or jar target>... [PACKAGES|ANNOTATIONS|CLASSES|"
                        "MANIFESTS|OPTIONAL|PEERS|EXCLUDE|DEPENDS <value>...]... [JAVA_NAMES] "
                        "[NAME <name>] [KEEP_RULES <file>] [MANIFEST_OUTPUT <file>])")
  endif()
  get_filename_component(header "${arg_OUTPUT}" ABSOLUTE BASE_DIR "${CMAKE_CURRENT_BINARY_DIR}")
  set(arguments)
  foreach(list option IN ZIP_LISTS lists options)
    foreach(value IN LISTS arg_${list})
      list(APPEND arguments "${option}=${value}")
    endforeach()
  endforeach()
  if(arg_JAVA_NAMES)
    list(APPEND arguments --java-names)
  endif()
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

  set(outputs)
  set(commands)
  set(keywords OUTPUT KEEP_RULES MANIFEST_OUTPUT)
  set(formats c proguard manifest)
  foreach(keyword format IN ZIP_LISTS keywords formats)
    if(arg_${keyword})
      get_filename_component(path "${arg_${keyword}}" ABSOLUTE
                             BASE_DIR "${CMAKE_CURRENT_BINARY_DIR}")
      list(APPEND outputs "${path}")
      list(APPEND commands
           COMMAND prejni::command generate --format ${format} --output "${path}" ${arguments})
    endif()
  endforeach()

  add_custom_command(
    OUTPUT ${outputs}
    ${commands}
    DEPENDS prejni::command "${listing}" ${inputs}
    COMMENT "Generating the JNI table ${arg_OUTPUT}"
    VERBATIM)
  get_filename_component(folder "${header}" DIRECTORY)
  target_sources(${target} PRIVATE "${header}")
  target_include_directories(${target} PRIVATE "${folder}")
endfunction()
