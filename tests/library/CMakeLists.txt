# A program with libconsult inside it, built with the same sanitizers.
add_executable(library_host host.c)
target_include_directories(library_host PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(library_host PRIVATE consult_shared Threads::Threads)
set_target_properties(library_host PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# This gives the linter the example's flags. The tests build it against an installed copy.
add_library(example OBJECT EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/examples/panel.c)
target_include_directories(example PRIVATE ${PROJECT_SOURCE_DIR}/include)
