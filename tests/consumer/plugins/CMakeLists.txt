# A user's project, built from the C++ archive alone. The script copies the plug-ins beside it.
cmake_minimum_required(VERSION 3.25)
project(Plugins LANGUAGES CXX)

find_package(Skiff REQUIRED)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
add_compile_options(-Wall -Wextra -Wpedantic -Werror)
add_subdirectory(my_ops)
add_subdirectory(tests/plugin)

add_executable(use_plugins main.cc)
target_link_libraries(use_plugins PRIVATE my_ops_calls)
