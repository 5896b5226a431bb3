# Without CONSULT_FUZZ nothing here is built, but clang-tidy still needs the compile commands.
if(NOT CONSULT_FUZZ)
  file(GLOB sources CONFIGURE_DEPENDS *.c)
  add_library(fuzz_sources OBJECT EXCLUDE_FROM_ALL ${sources})
  target_link_libraries(fuzz_sources PRIVATE consult_cli)
  return()
endif()

add_library(fuzz_shared STATIC fuzz.c editing.c)
target_link_libraries(fuzz_shared PUBLIC consult_base)
add_custom_target(fuzzers)

function(consult_fuzzer name layer)
  add_executable(fuzz_${name} fuzz_${name}.c)
  target_link_libraries(fuzz_${name} PRIVATE fuzz_shared consult_${layer})
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  add_dependencies(fuzzers fuzz_${name})
endfunction()

consult_fuzzer(diff methods)
consult_fuzzer(docx knowledge)
consult_fuzzer(files knowledge)
consult_fuzzer(jsonc base)
consult_fuzzer(lenient base)
consult_fuzzer(mcp mcp)
consult_fuzzer(replies methods)
consult_fuzzer(stream backends)
consult_fuzzer(text base)

# The product loads libzip on first use, but this target also packs archives.
pkg_check_modules(packer REQUIRED IMPORTED_TARGET libzip)
target_link_libraries(fuzz_docx PRIVATE PkgConfig::packer)

target_link_options(fuzz_mcp PRIVATE LINKER:--wrap=job_start)
foreach(call IN ITEMS fork execve posix_spawn http_start)
  target_link_options(fuzz_mcp PRIVATE LINKER:--wrap=${call},--defsym=__wrap_${call}=forbidden)
endforeach()

# These spare the build the rest of cli/, and web/ beneath it.
foreach(name IN ITEMS glyph inline layout markdown table)
  target_sources(fuzz_replies PRIVATE ${PROJECT_SOURCE_DIR}/src/cli/${name}.c)
endforeach()
