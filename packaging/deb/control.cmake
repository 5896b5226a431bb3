# The fields of the .deb that depend on the machine that packs it. CPack reads this as it starts.
cmake_minimum_required(VERSION 3.19) # an older one would pass over layout.cmake

if(NOT "$ENV{DEBEMAIL}" STREQUAL "")
  set(address $ENV{DEBEMAIL})
else()
  set(address nobody@consult.invalid) # the field must have one
endif()
set(CPACK_DEBIAN_PACKAGE_MAINTAINER "The consult contributors <${address}>")

# dpkg-shlibdeps adds the libraries that are linked. It cannot see those loaded on first use, so
# each is required in at least the minor version whose headers were compiled against.
set(depends ca-certificates)
foreach(path IN LISTS CPACK_CONSULT_LOADED_PATHS)
  get_filename_component(file ${path} REALPATH)
  string(REGEX REPLACE "^/usr/" "*/" pattern ${file}) # dpkg may know it under /lib
  execute_process(COMMAND dpkg-query --search ${pattern} OUTPUT_VARIABLE owner)
  if(NOT owner MATCHES "^([^ ,]+): ")
    message(FATAL_ERROR "No package has ${file}. Build against the system's copy to make a .deb.")
  endif()
  set(format [[${Package} ${source:Upstream-Version}]])
  execute_process(COMMAND dpkg-query --show --showformat ${format} ${CMAKE_MATCH_1}
                  OUTPUT_VARIABLE installed COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX REPLACE " ([0-9]+\\.[0-9]+).*" " (>= \\1)" dependency "${installed}")
  list(APPEND depends "${dependency}")
endforeach()
list(JOIN depends ", " CPACK_DEBIAN_PACKAGE_DEPENDS)
