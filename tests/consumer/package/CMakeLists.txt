# A user's project, built from the C++ archive alone. It has a protobuf of its own.
cmake_minimum_required(VERSION 3.21)
project(Consumer LANGUAGES CXX)

find_package(Skiff 0.1 REQUIRED)
find_package(Protobuf REQUIRED)

add_custom_command(
  OUTPUT digits.h
  COMMAND Skiff::command bind ${DEMO}/pir --lang cpp --class Digits --output digits.h
  VERBATIM)

add_executable(consumer main.cc digits.h)
target_include_directories(consumer PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_compile_options(consumer PRIVATE -Wall -Wextra -Wpedantic -Werror)
target_link_libraries(consumer PRIVATE Skiff::skiff protobuf::libprotobuf)
