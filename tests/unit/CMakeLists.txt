pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)

# tests/unit/LAYER/test_NAME.c is one program, linked to that layer and those below it.
file(GLOB tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */test_*.c)
foreach(source IN LISTS tests)
  get_filename_component(layer ${source} DIRECTORY)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${layer}_${name} ${source})
  target_include_directories(${layer}_${name} PRIVATE .)
  target_compile_definitions(${layer}_${name} PRIVATE TEST_DATA="${PROJECT_SOURCE_DIR}/tests/data")
  target_link_libraries(${layer}_${name} PRIVATE consult_${layer} PkgConfig::cmocka)
  add_test(NAME ${layer}_${name} COMMAND ${layer}_${name})
endforeach()

# It writes the archives that it reads.
target_link_libraries(knowledge_test_extract PRIVATE ${CONSULT_PATH_zip})

# No test itself: e2e/test_minilm.py compares what it prints with the reference.
add_executable(minilm_probe minilm_probe.c)
target_link_libraries(minilm_probe PRIVATE consult_knowledge)
set_target_properties(minilm_probe PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
