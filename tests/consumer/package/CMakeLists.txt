# A user's project, built from the C++ archive alone. It has its own Abseil, libjpeg and protobuf.
cmake_minimum_required(VERSION 3.21)
project(Consumer LANGUAGES CXX)

find_package(Skiff 0.1 REQUIRED)
find_package(absl CONFIG REQUIRED)
find_package(JPEG REQUIRED)
find_package(Protobuf REQUIRED)
set(own absl::strings JPEG::JPEG protobuf::libprotobuf)

add_custom_command(
  OUTPUT digits.h
  COMMAND Skiff::command bind ${DEMO}/pir --lang cpp --class Digits --output digits.h
  VERBATIM)

add_library(main OBJECT main.cc digits.h)
target_include_directories(main PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_compile_options(main PRIVATE -Wall -Wextra -Wpedantic -Werror)
target_link_libraries(main PRIVATE Skiff::skiff ${own})

# The order of the libraries is that in which they are loaded and searched.
add_executable(skiff_first $<TARGET_OBJECTS:main>)
target_link_libraries(skiff_first PRIVATE Skiff::skiff ${own})
add_executable(skiff_last $<TARGET_OBJECTS:main>)
target_link_libraries(skiff_last PRIVATE ${own} Skiff::skiff)

add_executable(own_runtime own_runtime.cc)
target_link_libraries(own_runtime PRIVATE Skiff::skiff -static-libstdc++ -static-libgcc)
