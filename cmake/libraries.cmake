# The libraries that are loaded on first use (src/os/libs/). Nothing links to them, so ldd and the
# packaging tools that are built on it do not see them. A package must take them from here:
#
#   CONSULT_LOADED_LIBRARIES  their names
#   CONSULT_PATH_name         the file that was built against
#   CONSULT_FILE_name         what is given to dlopen(), unless a bundle has its own (src/os/bundled.h)

# The name under which the loader knows a library: its soname, or on macOS its install name.
function(consult_soname path result)
  if(path MATCHES "\\.tbd$")
    file(READ ${path} text)
    set(pattern "install-name: *'?([^'\n]+)")
  elseif(APPLE)
    execute_process(COMMAND otool -D ${path} OUTPUT_VARIABLE text)
    set(pattern ":\n([^\n]+)")
  else()
    execute_process(COMMAND ${CMAKE_OBJDUMP} -p ${path} OUTPUT_VARIABLE text)
    set(pattern "SONAME +([^\n]+)")
  endif()
  if(NOT text MATCHES "${pattern}")
    message(FATAL_ERROR "${path} is not a shared library. Install the shared one.")
  endif()
  string(REPLACE "@rpath/" "" soname ${CMAKE_MATCH_1})
  set(${result} ${soname} PARENT_SCOPE)
endfunction()

add_library(consult_loaded INTERFACE)
target_link_libraries(consult_loaded INTERFACE ${CMAKE_DL_LIBS})

# Finds libNAME through pkg-config's `module`, and gives consult_loaded its headers and its file.
function(consult_load_on_first_use name module)
  pkg_check_modules(${name} REQUIRED ${module})
  find_library(CONSULT_PATH_${name} ${name} HINTS ${${name}_LIBRARY_DIRS} REQUIRED)
  consult_soname(${CONSULT_PATH_${name}} file)
  get_filename_component(folder ${CONSULT_PATH_${name}} DIRECTORY)
  if(NOT IS_ABSOLUTE ${file} AND NOT folder MATCHES "^(/usr)?/lib(32|64)?(/[^/]+-linux-[^/]+)?$")
    set(file ${folder}/${file})
  endif()
  target_include_directories(consult_loaded SYSTEM INTERFACE ${${name}_INCLUDEDIR})
  set_property(SOURCE src/os/libs/libs.c APPEND
               PROPERTY COMPILE_DEFINITIONS CONSULT_FILE_${name}="${file}")
  set(CONSULT_FILE_${name} ${file} PARENT_SCOPE)
  set(CONSULT_LOADED_LIBRARIES ${CONSULT_LOADED_LIBRARIES} ${name} PARENT_SCOPE)
endfunction()

consult_load_on_first_use(curl libcurl>=7.68)
consult_load_on_first_use(crypto libcrypto)
consult_load_on_first_use(zip libzip)
consult_load_on_first_use(microhttpd libmicrohttpd>=0.9.71)
