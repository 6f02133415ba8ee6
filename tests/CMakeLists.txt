find_package(GTest CONFIG REQUIRED)
include(GoogleTest)

# One binary, since each link takes seconds. It holds the core's objects, and so sees inside them.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *_test.cc support/*.cc)
add_executable(skiff_tests ${sources})
target_compile_options(skiff_tests PRIVATE -O0)
target_compile_definitions(skiff_tests PRIVATE
  SKIFF_SOURCE_DIR="${PROJECT_SOURCE_DIR}" SKIFF_COMMAND="$<TARGET_FILE:skiff_cli>")
target_link_libraries(skiff_tests PRIVATE
  skiff_core skiff_foundation skiff_opgen nlohmann_json::nlohmann_json GTest::gmock_main GTest::gmock)
add_dependencies(skiff_tests skiff_cli)
gtest_discover_tests(skiff_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES PROPERTIES TIMEOUT 600)
