# The .deb, which `scripts/package deb` makes with CPack. It can be made from any optimised build,
# whatever its prefix. What must be asked of dpkg waits until then, in packaging/deb/.
if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux" OR NOT CMAKE_LIBRARY_ARCHITECTURE)
  return()
endif()

consult_install_libraries(lib/${CMAKE_LIBRARY_ARCHITECTURE} debian debian EXCLUDE_FROM_ALL)
install(FILES include/consult.h TYPE INCLUDE COMPONENT debian EXCLUDE_FROM_ALL)
install(FILES LICENSE DESTINATION share/doc/consult RENAME copyright
        COMPONENT debian EXCLUDE_FROM_ALL)
install(FILES packaging/deb/lintian-overrides DESTINATION share/lintian/overrides RENAME consult
        COMPONENT debian EXCLUDE_FROM_ALL)
foreach(component program links manual debian)
  list(APPEND CPACK_INSTALL_CMAKE_PROJECTS ${PROJECT_BINARY_DIR} consult ${component} /)
endforeach()

set(CPACK_GENERATOR DEB)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "second opinion from a panel of language models")
set(CPACK_PACKAGE_DESCRIPTION [[
consult puts one question to several models at once (APIs, signed-in agent
CLIs or local servers) and returns a verdict with the dissent kept, under a
cap on spending. It is a command line, an MCP server and a local web app.

This package also has the C library, with its header.]])
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_PROJECT_CONFIG_FILE ${PROJECT_SOURCE_DIR}/packaging/deb/control.cmake)
set(CPACK_PRE_BUILD_SCRIPTS ${PROJECT_SOURCE_DIR}/packaging/deb/layout.cmake)
set(CPACK_POST_BUILD_SCRIPTS ${PROJECT_SOURCE_DIR}/packaging/deb/repack.cmake)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "git, poppler-utils")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${PROJECT_SOURCE_DIR}/packaging/deb/triggers)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
foreach(name IN LISTS CONSULT_LOADED_LIBRARIES)
  list(APPEND CPACK_CONSULT_LOADED_PATHS ${CONSULT_PATH_${name}})
endforeach()

include(CPack)
