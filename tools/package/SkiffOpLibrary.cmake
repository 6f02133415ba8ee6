# skiff_add_op_library(NAME SCHEMAS file... [SOURCES file...] [CUDA]
#                      [JAVA_PACKAGE name] [CSHARP_NAMESPACE name])
#
# Builds the plug-in libNAME.so, or its like on another system, as the target NAME. The sources define the functions that
# NAME_kernels.h declares. Those for CUDA are used if a source ends in .cu, or if CUDA is given.
#
# A C++ program links to NAME_calls for the typed functions in NAME.h. In NAME/, under the current
# build folder, there are also:
#   java/, csharp/  a class with a method for each op
#   starters/       a file to copy for each kernel
#   NAME.md         the ops' reference
function(skiff_add_op_library name)
  cmake_parse_arguments(PARSE_ARGV 1 given "CUDA" "JAVA_PACKAGE;CSHARP_NAMESPACE" "SCHEMAS;SOURCES")
  if(given_UNPARSED_ARGUMENTS OR NOT given_SCHEMAS)
    message(FATAL_ERROR "Usage: skiff_add_op_library(NAME SCHEMAS file... SOURCES file...)")
  endif()

  set(schemas "")
  foreach(schema IN LISTS given_SCHEMAS)
    cmake_path(ABSOLUTE_PATH schema)
    list(APPEND schemas "${schema}")
  endforeach()
  set(flags "")
  if(given_JAVA_PACKAGE)
    list(APPEND flags --java-package "${given_JAVA_PACKAGE}")
  endif()
  if(given_CSHARP_NAMESPACE)
    list(APPEND flags --csharp-namespace "${given_CSHARP_NAMESPACE}")
  endif()

  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${name}")
  get_property(built_in_schemas GLOBAL PROPERTY SKIFF_SCHEMA_FOLDER)
  add_custom_command(
    OUTPUT "${folder}/generated.stamp"
    BYPRODUCTS "${folder}/${name}_plugin.cc" "${folder}/${name}_kernels.h"
               "${folder}/include/${name}.h" "${folder}/include/${name}_enums.h"
    COMMAND Skiff::opgen --schema "${built_in_schemas}" --library ${name} --output "${folder}"
            ${flags} -- ${schemas}
    COMMAND ${CMAKE_COMMAND} -E touch "${folder}/generated.stamp"
    DEPENDS Skiff::opgen ${schemas}
    COMMENT "Generating the ops of ${name}"
    VERBATIM)
  add_custom_target(${name}_generate DEPENDS "${folder}/generated.stamp")

  add_library(${name} MODULE "${folder}/${name}_plugin.cc" ${given_SOURCES})
  add_dependencies(${name} ${name}_generate)
  target_compile_features(${name} PRIVATE cxx_std_20)
  target_include_directories(${name} PRIVATE "${folder}" "${folder}/include"
    $<TARGET_PROPERTY:Skiff::skiff,INTERFACE_INCLUDE_DIRECTORIES>)
  # A function that is declared and not written fails here, rather than when the plug-in is loaded.
  # Only Linux needs telling.
  if(CMAKE_SYSTEM_NAME STREQUAL "Linux"
     AND NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize" AND NOT SKIFF_SANITIZE)
    target_link_options(${name} PRIVATE LINKER:--no-undefined)
  endif()
  set_target_properties(${name} PROPERTIES
    CXX_VISIBILITY_PRESET hidden CUDA_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON
    CUDA_STANDARD 20)
  if(given_CUDA OR given_SOURCES MATCHES "\\.cu(;|$)")
    target_compile_definitions(${name} PRIVATE SKIFF_OP_LIBRARY_CUDA)
  endif()

  add_library(${name}_calls INTERFACE)
  add_dependencies(${name}_calls ${name})
  target_include_directories(${name}_calls INTERFACE "${folder}/include")
  target_link_libraries(${name}_calls INTERFACE Skiff::skiff)
endfunction()
