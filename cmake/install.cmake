# What `cmake --install` installs. No file holds the prefix, so the tree can be moved.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

# A library from outside the system's folders, such as Homebrew's, must still be found afterwards.
# The build gets the same run path, or CMake would pad it with an empty entry, which the loader
# takes for the working folder.
set_target_properties(consult consult_shared PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON
                                                        BUILD_WITH_INSTALL_RPATH ON)

install(TARGETS consult COMPONENT program)

# src/cli/link_name.c says what each one does.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/links)
foreach(name consult-doctor consult-ledger consult-view consult-mcp delphi-mcp)
  file(CREATE_LINK consult ${PROJECT_BINARY_DIR}/links/${name} SYMBOLIC)
endforeach()
install(DIRECTORY ${PROJECT_BINARY_DIR}/links/ TYPE BIN COMPONENT links)

install(DIRECTORY share/ TYPE DATA COMPONENT manual)

install(FILES include/consult.h TYPE INCLUDE COMPONENT development)

write_basic_package_version_file(consult-config-version.cmake COMPATIBILITY AnyNewerVersion)
list(JOIN library_links " " private_libraries)

# Installs the libraries, and the files that describe them, in `folder`. `runtime` and `rest` name
# components, and further arguments go to each rule.
function(consult_install_libraries folder runtime rest)
  install(TARGETS consult_shared consult_static EXPORT ${runtime}
          LIBRARY DESTINATION ${folder} COMPONENT ${runtime} NAMELINK_COMPONENT ${rest} ${ARGN}
          ARCHIVE DESTINATION ${folder} COMPONENT ${rest} ${ARGN}
          INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  install(EXPORT ${runtime} NAMESPACE consult:: FILE consult-config.cmake
          DESTINATION ${folder}/cmake/consult COMPONENT ${rest} ${ARGN})
  install(FILES ${PROJECT_BINARY_DIR}/consult-config-version.cmake
          DESTINATION ${folder}/cmake/consult COMPONENT ${rest} ${ARGN})

  get_filename_component(full_folder ${folder} ABSOLUTE BASE_DIR ${CMAKE_INSTALL_PREFIX})
  file(RELATIVE_PATH library_to_include ${full_folder} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
  configure_file(cmake/consult.pc.in ${rest}/consult.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${rest}/consult.pc DESTINATION ${folder}/pkgconfig
          COMPONENT ${rest} ${ARGN})
endfunction()

consult_install_libraries(${CMAKE_INSTALL_LIBDIR} library development)
