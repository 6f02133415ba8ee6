cmake_minimum_required(VERSION 3.25)
project(Skiff VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Runs PaddlePaddle models in C++, Java and C# programs")

option(SKIFF_JAVA "Build the Java API" ${PROJECT_IS_TOP_LEVEL})
option(SKIFF_CSHARP "Build the C# API" ${PROJECT_IS_TOP_LEVEL})
option(SKIFF_CUDA "Build the CUDA kernels" OFF)
option(SKIFF_TESTS "Build the tests, examples and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(SKIFF_WERROR "Treat compiler warnings as errors" OFF)
set(SKIFF_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(SKIFF_CUDA)
  message(FATAL_ERROR "This version of Skiff has no CUDA kernels; leave SKIFF_CUDA off.")
endif()

include(tools/cmake/settings.cmake)
include(tools/cmake/dependencies.cmake)

if(SKIFF_TESTS)
  enable_testing()
endif()

add_subdirectory(schema)
add_subdirectory(core)
add_subdirectory(tools/opgen)
add_subdirectory(tools/cli)
if(SKIFF_TESTS)
  add_subdirectory(core/examples)
  add_subdirectory(tests)
endif()
