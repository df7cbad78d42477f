# What `cmake --install` and CPack put in place.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(data ${CMAKE_INSTALL_DATADIR})
set(generated ${PROJECT_BINARY_DIR}/generated)

# The program, and what it says of itself.
install(TARGETS highwater)
add_custom_command(
  OUTPUT ${generated}/highwater.1 ${generated}/scenario.schema.json
  COMMAND highwater manual > ${generated}/highwater.1
  COMMAND highwater schema > ${generated}/scenario.schema.json
  DEPENDS highwater
  COMMENT "Writing the manual page and the JSON Schema"
  VERBATIM)
install(FILES ${generated}/highwater.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${generated}/scenario.schema.json DESTINATION ${data}/highwater)
install(DIRECTORY scenarios DESTINATION ${data}/highwater)
install(FILES README.md CHANGELOG.md TYPE DOC)
install(DIRECTORY docs examples results TYPE DOC)
install(FILES tools/completion/highwater.bash
        DESTINATION ${data}/bash-completion/completions RENAME highwater)
install(FILES tools/completion/_highwater DESTINATION ${data}/zsh/site-functions)
install(FILES tools/completion/highwater.fish DESTINATION ${data}/fish/vendor_completions.d)

# The library.
file(GLOB_RECURSE headers CONFIGURE_DEPENDS include/*.hpp sim/*.hpp src/*.hpp)
add_custom_command(
  OUTPUT ${generated}/include/highwater/highwater.hpp
  COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DOUTPUT=${generated}/include/highwater
          -P ${CMAKE_CURRENT_LIST_DIR}/stage_headers.cmake
  DEPENDS ${headers} ${CMAKE_CURRENT_LIST_DIR}/stage_headers.cmake
  COMMENT "Gathering the public headers"
  VERBATIM)
install(DIRECTORY ${generated}/include/highwater TYPE INCLUDE)

set(layers sim base protocol config runtime log replication controller membership kraft zookeeper
           coordinator broker client apps scenario observer audit run explore report)
list(TRANSFORM layers PREPEND highwater_)
set(archives ${CMAKE_INSTALL_LIBDIR}/highwater)
install(TARGETS highwater_library ${layers} EXPORT highwater
        ARCHIVE DESTINATION ${archives} INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
# Only this very GCC can read its link-time code, and any other would refuse the whole archive.
if(HIGHWATER_LTO AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  install(CODE "
    set(folder \"${archives}\")
    cmake_path(ABSOLUTE_PATH folder BASE_DIRECTORY \"\${CMAKE_INSTALL_PREFIX}\")
    file(GLOB archives \"\$ENV{DESTDIR}\${folder}/*.a\")
    execute_process(COMMAND \"${CMAKE_STRIP}\" --strip-debug -R .gnu.lto_* -R .gnu.debuglto_*
                            \${archives} COMMAND_ERROR_IS_FATAL ANY)")
endif()

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/highwater)
install(EXPORT highwater NAMESPACE highwater:: FILE highwater-targets.cmake
        DESTINATION ${package_folder})
write_basic_package_version_file(${generated}/highwater-config-version.cmake
                                 COMPATIBILITY SameMajorVersion)
install(FILES cmake/highwater-config.cmake ${generated}/highwater-config-version.cmake
        DESTINATION ${package_folder})

add_custom_target(highwater_installables ALL
                  DEPENDS ${generated}/highwater.1 ${generated}/include/highwater/highwater.hpp)

set(CPACK_GENERATOR TGZ)
find_program(DPKG_SHLIBDEPS dpkg-shlibdeps)
# A .deb can depend only on the system's libraries, and not on those of a conda environment.
if(DPKG_SHLIBDEPS AND LIBEDIT MATCHES "^(/usr)?/lib")
  list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_PACKAGE_VENDOR Highwater)
set(CPACK_PACKAGE_CONTACT "The Highwater project")
set(CPACK_PACKAGE_DESCRIPTION
    "It replays failures, searches for lost records, and teaches replication.")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
string(TOLOWER highwater-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}
       CPACK_PACKAGE_FILE_NAME)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libboost-dev, libfmt-dev")
include(CPack)
