include(GoogleTest)
# Libraries and programs then get the same flags, and so can share a precompiled header.
unset(CMAKE_POSITION_INDEPENDENT_CODE)
if(NOT MSVC)
  add_compile_options(-O0)
endif()

add_subdirectory(system)

# Few binaries, since each link takes seconds. They hold the core's objects, and so see inside them.
file(GLOB support CONFIGURE_DEPENDS support/*.cc)
add_library(skiff_test_support OBJECT ${support})
target_compile_definitions(skiff_test_support PUBLIC
  SKIFF_SOURCE_DIR="${PROJECT_SOURCE_DIR}" SKIFF_COMMAND="$<TARGET_FILE:skiff_cli>"
  SKIFF_TOY_OCR="${PROJECT_BINARY_DIR}/toy_ocr"
  SKIFF_PLUGIN_FOLDER="$<TARGET_FILE_DIR:test_ops>" SKIFF_PLUGIN_PREFIX="${CMAKE_SHARED_MODULE_PREFIX}"
  SKIFF_PLUGIN_SUFFIX="${CMAKE_SHARED_MODULE_SUFFIX}")
target_link_libraries(skiff_test_support PUBLIC
  skiff_core skiff_opgen skiff_json skiff_test_system)
skiff_precompile(skiff_test_support gmock/gmock.h)
skiff_unite(skiff_test_support)

function(skiff_add_tests name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE skiff_test_support)
  skiff_embed(${name})
  skiff_unite(${name})
  if(NOT CMAKE_DISABLE_PRECOMPILE_HEADERS)
    target_precompile_headers(${name} REUSE_FROM skiff_test_support)
  endif()
  target_compile_options(${name} PRIVATE $<TARGET_PROPERTY:skiff_test_support,COMPILE_OPTIONS>)
  add_dependencies(${name} skiff_cli)
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES PROPERTIES TIMEOUT 600)
endfunction()

# The schemas' examples stand apart, so that to try a new op does not rebuild every suite. So do the
# CUDA checks, which travel to machines with a GPU.
file(GLOB_RECURSE suites CONFIGURE_DEPENDS *_test.cc)
list(FILTER suites EXCLUDE REGEX "/schema_examples_test.cc$|/tests/(cuda|system)/")
file(GLOB cuda_suites CONFIGURE_DEPENDS cuda/*.cc)
skiff_add_tests(skiff_tests ${suites})
skiff_add_tests(skiff_schema_tests ops/schema_examples_test.cc)
if(SKIFF_HAS_GLIBC AND NOT CMAKE_CROSSCOMPILING)
  skiff_add_tests(skiff_cuda_tests ${cuda_suites})
  set_source_files_properties(cuda/host_kernels.cc PROPERTIES
    COMPILE_OPTIONS -O2 SKIP_PRECOMPILE_HEADERS ON SKIP_UNITY_BUILD_INCLUSION ON)
  # They find libskiff_cuda.so beside themselves.
  set_target_properties(skiff_cuda_tests PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
  add_dependencies(skiff_cuda_tests make_toy test_ops)
endif()

set(CMAKE_POSITION_INDEPENDENT_CODE ON)
add_subdirectory(plugin)
# The suites hold the core's objects, so they take only the headers of the typed calls.
target_include_directories(skiff_tests PRIVATE
  ${CMAKE_CURRENT_BINARY_DIR}/plugin/test_ops/include
  ${PROJECT_BINARY_DIR}/core/examples/my_ops/my_ops/include)
add_dependencies(skiff_tests my_ops test_plugins)

add_executable(make_toy ocr/make_toy.cc tasks/toys.cc)
target_include_directories(make_toy PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(make_toy PRIVATE Skiff::skiff)
add_custom_command(TARGET make_toy POST_BUILD COMMAND make_toy ${PROJECT_BINARY_DIR}/toy_ocr)
add_dependencies(skiff_tests make_toy)

# The rest serves the suites in Python, which run on the Linux that builds.
if(NOT CMAKE_SYSTEM_NAME STREQUAL Linux OR CMAKE_CROSSCOMPILING)
  return()
endif()

add_executable(read_under_cap ocr/read_under_cap.cc)
target_link_libraries(read_under_cap PRIVATE Skiff::skiff Threads::Threads)

add_executable(apply_transform tasks/apply_transform.cc)
target_link_libraries(apply_transform PRIVATE Skiff::skiff)
add_dependencies(apply_transform make_toy)

add_executable(skiff_gradients conformance/gradients.cc)
target_link_libraries(skiff_gradients PRIVATE Skiff::skiff)
add_dependencies(skiff_gradients my_ops)

# For conformance/harness/examples.py. java/ and csharp/ set these commands, which are lists.
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/examples.json
  "{\"java\": \"${java_runner}\", \"csharp\": \"${csharp_runner}\"}\n")

add_test(NAME check_rooms COMMAND ${CMAKE_COMMAND}
  -DCHECK=${PROJECT_SOURCE_DIR}/tools/cmake/check_rooms.cmake -DROOT=${CMAKE_CURRENT_BINARY_DIR}/rooms
  -P ${CMAKE_CURRENT_SOURCE_DIR}/rooms/check_rooms_test.cmake)
