find_package(GTest CONFIG REQUIRED)
include(GoogleTest)

# Few binaries, since each link takes seconds. They hold the core's objects, and so see inside them.
file(GLOB support CONFIGURE_DEPENDS support/*.cc)
add_library(skiff_test_support OBJECT ${support})
target_compile_options(skiff_test_support PUBLIC -O0)
target_compile_definitions(skiff_test_support PUBLIC
  SKIFF_SOURCE_DIR="${PROJECT_SOURCE_DIR}" SKIFF_COMMAND="$<TARGET_FILE:skiff_cli>")
target_link_libraries(skiff_test_support PUBLIC
  skiff_core skiff_opgen nlohmann_json::nlohmann_json GTest::gmock_main GTest::gmock)

function(skiff_add_tests name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE skiff_test_support skiff_core skiff_foundation)
  add_dependencies(${name} skiff_cli)
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES PROPERTIES TIMEOUT 600)
endfunction()

# The schemas' examples stand apart, so that to try a new op does not rebuild every suite. So do the
# CUDA checks, which travel to machines with a GPU.
file(GLOB_RECURSE suites CONFIGURE_DEPENDS *_test.cc)
list(FILTER suites EXCLUDE REGEX "/schema_examples_test.cc$|/tests/cuda/")
file(GLOB cuda_suites CONFIGURE_DEPENDS cuda/*.cc)
skiff_add_tests(skiff_tests ${suites})
skiff_add_tests(skiff_schema_tests ops/schema_examples_test.cc)
skiff_add_tests(skiff_cuda_tests ${cuda_suites})
set_source_files_properties(cuda/host_driver.cc PROPERTIES COMPILE_OPTIONS -O1)
# They find libskiff_cuda.so beside themselves.
set_target_properties(skiff_cuda_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})

# For test_built_graphs.py. java/ and csharp/ set these commands, which are lists.
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/save_graph.json
  "{\"java\": \"${java_save_graph}\", \"csharp\": \"${csharp_save_graph}\"}\n")
