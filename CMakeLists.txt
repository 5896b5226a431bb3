cmake_minimum_required(VERSION 3.18)
project(consult VERSION 0.1.0 LANGUAGES C)

set(CONSULT_SANITIZE OFF CACHE STRING
    "ON for AddressSanitizer and UndefinedBehaviorSanitizer, or thread for ThreadSanitizer")
option(CONSULT_WERROR "Treat warnings as errors" OFF)
option(CONSULT_TESTS "Build the unit tests (needs cmocka)" OFF)
option(CONSULT_FUZZ "Build the fuzz targets (needs clang, and CONSULT_SANITIZE)" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CONSULT_SANITIZE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON) # the program and the libraries share their objects
set(CMAKE_C_VISIBILITY_PRESET hidden)

add_compile_definitions(_GNU_SOURCE _DARWIN_C_SOURCE CONSULT_VERSION="${PROJECT_VERSION}")
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wstrict-prototypes -Wmissing-prototypes
                    -Wformat=2 -Wno-format-nonliteral -Wvla -Wwrite-strings -Wundef)
if(CONSULT_WERROR)
  add_compile_options(-Werror)
endif()
if(CONSULT_SANITIZE STREQUAL "thread")
  # The quickest build that still gives a report its line numbers.
  add_compile_options(-g1 -O0 -fsanitize=thread)
  add_link_options(-fsanitize=thread)
elseif(CONSULT_SANITIZE)
  add_compile_options(-g -Og -fsanitize=address,undefined -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=address,undefined)
else()
  # Some compilers define it already, and it needs the optimiser.
  add_compile_options(-fstack-protector-strong
                      "$<$<NOT:$<CONFIG:Debug>>:-U_FORTIFY_SOURCE;-D_FORTIFY_SOURCE=2>")
  if(NOT APPLE)
    add_link_options(LINKER:-z,relro,-z,now)
  endif()
endif()
if(CONSULT_FUZZ)
  # Unoptimised code compiles in half the time, and libFuzzer sees more of its branches.
  add_compile_options(-O0 -gline-tables-only -fsanitize=fuzzer-no-link)
endif()

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(expat REQUIRED IMPORTED_TARGET expat)
pkg_check_modules(jansson REQUIRED IMPORTED_TARGET jansson>=2.13)
pkg_check_modules(md4c REQUIRED IMPORTED_TARGET md4c)
pkg_check_modules(sqlite REQUIRED IMPORTED_TARGET sqlite3>=3.35)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET libutf8proc)
find_package(Iconv REQUIRED)
include(cmake/libraries.cmake)

# Each folder of src/ is a library that links only to the folders below it, so a call that goes up
# the layers does not link.
function(consult_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/${name}/*.c)
  list(FILTER sources EXCLUDE REGEX "/main\\.c$")
  add_library(consult_${name} STATIC ${sources})
  target_include_directories(consult_${name} PUBLIC src)
  target_compile_options(consult_${name} PRIVATE "SHELL:-include base/banned.h")
  target_link_libraries(consult_${name} PUBLIC ${ARGN})
  set(objects ${objects} $<TARGET_OBJECTS:consult_${name}> PARENT_SCOPE)
endfunction()

consult_layer(base PkgConfig::jansson Iconv::Iconv Threads::Threads m)
consult_layer(os consult_base consult_loaded)
consult_layer(net consult_os)
consult_layer(store consult_os PkgConfig::sqlite)
consult_layer(catalog consult_net)
consult_layer(telemetry consult_catalog)
consult_layer(backends consult_catalog)
consult_layer(context consult_catalog)
consult_layer(engine consult_backends consult_telemetry consult_store)
consult_layer(knowledge consult_context consult_store PkgConfig::utf8proc PkgConfig::expat)
consult_layer(methods consult_knowledge consult_engine consult_context PkgConfig::md4c)
consult_layer(peers consult_methods)
consult_layer(setup consult_peers)
consult_layer(ops consult_setup)
consult_layer(lib consult_ops)
target_include_directories(consult_lib PUBLIC include)
set(library_objects ${objects})
consult_layer(mcp consult_ops)
consult_layer(web consult_mcp)
consult_layer(cli consult_web PkgConfig::md4c PkgConfig::utf8proc)

file(GLOB_RECURSE data_files CONFIGURE_DEPENDS data/* ui/* integrations/pi/*)
add_custom_command(
  OUTPUT embedded.c
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DOUTPUT=embedded.c
          -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
  DEPENDS ${data_files} cmake/embed.cmake
  COMMENT "Embedding data/ and ui/")
target_sources(consult_base PRIVATE ${PROJECT_BINARY_DIR}/embedded.c)
include(cmake/agents.cmake)

# From an archive, the linker would silently take one of two functions with the same name.
add_executable(consult src/cli/main.c ${objects})
target_compile_options(consult PRIVATE "SHELL:-include base/banned.h")
target_link_libraries(consult PRIVATE consult_cli)

include(cmake/libconsult.cmake)
include(cmake/install.cmake)
include(cmake/package.cmake)

if(CONSULT_TESTS)
  enable_testing()
  add_subdirectory(tests/unit)
endif()
if(CONSULT_TESTS OR CONSULT_FUZZ)
  add_subdirectory(tests/fuzz)
endif()
if(CONSULT_SANITIZE AND NOT CONSULT_FUZZ)
  add_subdirectory(tests/library)
endif()
