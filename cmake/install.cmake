# What `cmake --install` installs. No file holds the prefix, so the tree can be moved.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

# A library from outside the system's folders, such as Homebrew's, must still be found afterwards.
set_target_properties(consult consult_shared PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)

install(TARGETS consult COMPONENT program)

# src/cli/link_name.c says what each one does.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/links)
foreach(name consult-doctor consult-ledger consult-view consult-mcp delphi-mcp)
  file(CREATE_LINK consult ${PROJECT_BINARY_DIR}/links/${name} SYMBOLIC)
endforeach()
install(DIRECTORY ${PROJECT_BINARY_DIR}/links/ TYPE BIN COMPONENT links)

install(DIRECTORY share/ TYPE DATA COMPONENT manual OPTIONAL)

install(TARGETS consult_shared consult_static EXPORT consult
        LIBRARY COMPONENT library NAMELINK_COMPONENT development
        ARCHIVE COMPONENT development
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES include/consult.h TYPE INCLUDE COMPONENT development)

set(cmake_folder ${CMAKE_INSTALL_LIBDIR}/cmake/consult)
write_basic_package_version_file(consult-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(EXPORT consult NAMESPACE consult:: FILE consult-config.cmake DESTINATION ${cmake_folder}
        COMPONENT development)
install(FILES ${PROJECT_BINARY_DIR}/consult-config-version.cmake DESTINATION ${cmake_folder}
        COMPONENT development)

file(RELATIVE_PATH library_to_include ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
list(JOIN library_links " " private_libraries)
configure_file(cmake/consult.pc.in consult.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/consult.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig
        COMPONENT development)
