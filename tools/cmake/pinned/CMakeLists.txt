# The dependencies, as static libraries of just the parts that Skiff uses. Their own CMake projects
# would build several times as much, under names that may be a parent project's too.
include(sources.cmake)

if(MSVC)
  add_compile_options(/w)
else()
  add_compile_options(-w)
endif()
# GNU's linker cannot drop unused functions from a DLL, but GCC can as it links, from plain objects.
if(MINGW AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  get_directory_property(options COMPILE_OPTIONS)
  list(REMOVE_ITEM options -Wa,-mbig-obj)
  set_directory_properties(PROPERTIES COMPILE_OPTIONS "${options}")
  set(CMAKE_INTERPROCEDURAL_OPTIMIZATION ON)
  # With -Os, GCC 14 crashes on the constructors that it would otherwise share.
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-fno-declone-ctor-dtor>)
endif()

# library(TARGET HEADERS folder... [SOURCES glob... [EXCEPT regex]])
function(library target)
  cmake_parse_arguments(PARSE_ARGV 1 given "" "EXCEPT" "HEADERS;SOURCES")
  if(NOT given_SOURCES)
    add_library(${target} INTERFACE)
    target_include_directories(${target} SYSTEM INTERFACE ${given_HEADERS})
    return()
  endif()
  file(GLOB sources ${given_SOURCES})
  if(given_EXCEPT)
    list(FILTER sources EXCLUDE REGEX "(${given_EXCEPT})[^/]*$")
  endif()
  add_library(${target} STATIC ${sources})
  target_include_directories(${target} SYSTEM PUBLIC ${given_HEADERS})
endfunction()

# own_project(NAME SOURCE_FOLDER TARGET ARCHIVE [SETTING...]): for a library whose choices for each
# system are too intricate to repeat. It sets NAME_build to the folder of its generated headers.
include(ExternalProject)
function(own_project name folder target archive)
  set(prefix ${CMAKE_CURRENT_BINARY_DIR}/${name})
  set(archive ${prefix}/lib/${archive})
  set(${name}_build ${prefix}/build PARENT_SCOPE)
  set(settings ${ARGN})
  if(NOT MSVC)
    list(APPEND settings "-DCMAKE_C_FLAGS=-ffunction-sections -fdata-sections"
      "-DCMAKE_C_FLAGS_RELEASE=-Os -DNDEBUG")
  endif()
  foreach(inherited CMAKE_C_COMPILER CMAKE_C_COMPILER_LAUNCHER CMAKE_MAKE_PROGRAM
                    CMAKE_TOOLCHAIN_FILE CMAKE_ASM_NASM_COMPILER CMAKE_OSX_DEPLOYMENT_TARGET)
    if(${inherited})
      list(APPEND settings "-D${inherited}=${${inherited}}")
    endif()
  endforeach()
  ExternalProject_Add(skiff_${name}_build
    SOURCE_DIR ${folder} PREFIX ${prefix} BINARY_DIR ${prefix}/build
    CMAKE_ARGS ${settings} -DCMAKE_INSTALL_PREFIX=${prefix} -DCMAKE_POLICY_VERSION_MINIMUM=3.10
               -DCMAKE_BUILD_TYPE=Release -DCMAKE_POSITION_INDEPENDENT_CODE=ON
               -DCMAKE_C_VISIBILITY_PRESET=hidden
               -DCMAKE_ARCHIVE_OUTPUT_DIRECTORY_RELEASE=${prefix}/lib
    BUILD_COMMAND ${CMAKE_COMMAND} --build . --config Release --target ${target}
    INSTALL_COMMAND ""
    BUILD_BYPRODUCTS ${archive}
    LOG_CONFIGURE ON LOG_BUILD ON LOG_OUTPUT_ON_FAILURE ON)
  file(MAKE_DIRECTORY ${prefix}/build)
  add_library(skiff_${name} STATIC IMPORTED GLOBAL)
  set_target_properties(skiff_${name} PROPERTIES IMPORTED_LOCATION ${archive})
  add_dependencies(skiff_${name} skiff_${name}_build)
endfunction()

library(skiff_cli11 HEADERS ${cli11}/include)
library(skiff_json HEADERS ${json}/single_include)

set(sources base base/internal container/internal crc crc/internal debugging debugging/internal
  hash/internal numeric profiling/internal status status/internal strings strings/internal
  strings/internal/str_format synchronization synchronization/internal time)
# Nothing calls the code for time zones, but a linker for Windows wants it all the same.
if(WIN32)
  list(APPEND sources time/internal/cctz/src)
endif()
list(TRANSFORM sources REPLACE ".+" "${abseil}/absl/\\0/*.cc")
library(skiff_abseil HEADERS ${abseil} SOURCES ${sources} EXCEPT
  "test|benchmark|matchers|print_hash|poison|failure_signal|examine_stack|/time/(civil_time|format)")
target_link_libraries(skiff_abseil PUBLIC Threads::Threads $<$<PLATFORM_ID:Windows>:dbghelp>)
skiff_optimize(skiff_abseil size)
skiff_unite(skiff_abseil "utf8_for_code_point|cctz")

set(folder ${protobuf}/src/google/protobuf)
library(skiff_protobuf HEADERS ${protobuf}/src SOURCES ${folder}/*.cc ${folder}/io/*.cc
  ${folder}/stubs/*.cc EXCEPT
  "test|tester|gzip|service|/time|/(any|api|duration|empty|field_mask|source_context|struct|type|wrappers)\\.pb")
target_link_libraries(skiff_protobuf PUBLIC Threads::Threads)
skiff_optimize(skiff_protobuf size)
# These leave macros behind, or have a private name that another file has too.
skiff_unite(skiff_protobuf
  "arenaz_sampler|tctable|inlined_string|set_heavy|message_reflection|stubs/common")

set(SKIFF_PROTOC "" CACHE FILEPATH "A protoc of the pinned version; by default it is built")
if(NOT SKIFF_PROTOC AND CMAKE_CROSSCOMPILING)
  message(FATAL_ERROR "To build for another system, set SKIFF_PROTOC to the protoc of ${protobuf}")
elseif(NOT SKIFF_PROTOC)
  library(skiff_protobuf_compiler HEADERS ${protobuf}/src
    SOURCES ${folder}/compiler/*.cc ${folder}/compiler/cpp/*.cc EXCEPT "test|mock|/main")
  target_link_libraries(skiff_protobuf_compiler PUBLIC skiff_protobuf)
  skiff_optimize(skiff_protobuf_compiler none)
  add_executable(skiff_protoc protoc.cc)
  target_link_libraries(skiff_protoc PRIVATE skiff_protobuf_compiler)
  set(SKIFF_PROTOC skiff_protoc PARENT_SCOPE)
endif()

library(skiff_highway HEADERS ${highway}
  SOURCES ${highway}/hwy/abort.cc ${highway}/hwy/per_target.cc ${highway}/hwy/targets.cc)
target_compile_definitions(skiff_highway PUBLIC HWY_STATIC_DEFINE)

library(skiff_utf8proc HEADERS ${utf8proc} SOURCES ${utf8proc}/utf8proc.c)
target_compile_definitions(skiff_utf8proc PUBLIC UTF8PROC_STATIC)

library(skiff_yaml HEADERS ${yaml}/include SOURCES ${yaml}/src/*.c EXCEPT "dumper|emitter|writer")
target_compile_definitions(skiff_yaml PUBLIC YAML_DECLARE_STATIC PRIVATE
  YAML_VERSION_MAJOR=0 YAML_VERSION_MINOR=2 YAML_VERSION_PATCH=5 YAML_VERSION_STRING="0.2.5")
skiff_optimize(skiff_yaml size)

include(images.cmake)
include(network.cmake)

if(SKIFF_TESTS)
  set(folders ${gtest}/googletest ${gtest}/googlemock)
  list(TRANSFORM folders APPEND /include OUTPUT_VARIABLE headers)
  library(skiff_gtest HEADERS ${headers} SOURCES ${gtest}/*/src/*-all.cc ${gtest}/*/src/gmock_main.cc)
  target_include_directories(skiff_gtest PRIVATE ${folders})
  target_link_libraries(skiff_gtest PUBLIC Threads::Threads)
  skiff_optimize(skiff_gtest none)
  set_target_properties(skiff_gtest PROPERTIES INTERPROCEDURAL_OPTIMIZATION OFF)
endif()
