# Installs the library with its headers, its CMake package and its pkg-config files.
include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/prejni)

install(TARGETS prejni_shared prejni_static EXPORT prejni)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/prejni ${PROJECT_BINARY_DIR}/include/prejni
        TYPE INCLUDE)
install(EXPORT prejni NAMESPACE prejni:: FILE prejni-targets.cmake DESTINATION ${package_dir})
write_basic_package_version_file(prejni-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_SOURCE_DIR}/cmake/prejni-config.cmake
              ${CMAKE_CURRENT_BINARY_DIR}/prejni-config-version.cmake
        DESTINATION ${package_dir})

# Paths start from the file's own folder, so that the prefix can move.
file(RELATIVE_PATH include_from_pkgconfig ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
     ${CMAKE_INSTALL_FULL_INCLUDEDIR})
list(TRANSFORM CMAKE_DL_LIBS PREPEND -l OUTPUT_VARIABLE dl_flag)
foreach(file prejni.pc prejni-static.pc)
  configure_file(${PROJECT_SOURCE_DIR}/cmake/${file}.in ${file} @ONLY)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${file} DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endforeach()
