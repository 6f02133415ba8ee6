# The plug-ins that the tests load. `tools/dev consume plugins` also builds them from the package.
enable_language(C)

cmake_path(SET root NORMALIZE ${CMAKE_CURRENT_SOURCE_DIR}/../..)
file(GLOB schemas CONFIGURE_DEPENDS test_ops/*.pbtxt)
# The bindings' op with every kind of argument. Here its kernel is another, so its example is dropped.
set(switch ${root}/bindings/tests/schema/ops/echo/switch.pbtxt)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${switch})
file(READ ${switch} text)
string(REGEX REPLACE "\nexample .*" "\n" text "${text}")
file(CONFIGURE OUTPUT switch.pbtxt CONTENT "@text@" @ONLY)
skiff_add_op_library(test_ops CUDA JAVA_PACKAGE org.example CSHARP_NAMESPACE Example.Plugins
  SCHEMAS ${schemas} ${CMAKE_CURRENT_BINARY_DIR}/switch.pbtxt
  SOURCES test_ops/kernels.cc)

# Each but the first has one fault, which plain.c knows by its name.
foreach(kind c newer no_entry half_taken no_kernel)
  add_library(plain_${kind} MODULE plain.c)
  target_include_directories(plain_${kind} PRIVATE version1)
  string(TOUPPER ${kind} fault)
  target_compile_definitions(plain_${kind} PRIVATE FAULT_${fault})
  target_compile_options(plain_${kind} PRIVATE $<$<NOT:$<BOOL:${MSVC}>>:-Wall -Wextra -Wpedantic>)
  set_target_properties(plain_${kind} PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
  list(APPEND plugins plain_${kind})
endforeach()
add_custom_target(test_plugins DEPENDS test_ops ${plugins})
