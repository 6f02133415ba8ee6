# The tests of core/base's calls to the operating system. They need nothing else of Skiff, so they
# are quick to build for every target.
add_library(skiff_test_system STATIC system.cc system_$<IF:$<PLATFORM_ID:Windows>,windows,posix>.cc)
target_include_directories(skiff_test_system PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(skiff_test_system PUBLIC skiff_gtest)
skiff_optimize(skiff_test_system none)

add_executable(skiff_system_tests file_test.cc os_test.cc)
target_link_libraries(skiff_system_tests PRIVATE skiff_test_system skiff_base)
skiff_optimize(skiff_system_tests none)
skiff_unite(skiff_system_tests)
gtest_discover_tests(skiff_system_tests DISCOVERY_MODE PRE_TEST)
