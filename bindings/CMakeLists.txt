find_package(SWIG 4.1 REQUIRED)

# The part of each language's native library that does not depend on the schemas.
function(skiff_add_wire language)
  add_library(skiff_${language}_wire OBJECT ${language}/wire.cc)
  target_link_libraries(skiff_${language}_wire PUBLIC skiff_bindings ${ARGN})
endfunction()

file(GLOB sources CONFIGURE_DEPENDS *.cc api/*.cc)
add_library(skiff_bindings STATIC ${sources})
target_include_directories(skiff_bindings PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(skiff_bindings PUBLIC Skiff::skiff)

if(SKIFF_JAVA)
  find_package(JNI REQUIRED OPTIONAL_COMPONENTS JVM GLOBAL)
  skiff_add_wire(java JNI::JNI)
endif()
if(SKIFF_CSHARP)
  find_program(SKIFF_DOTNET dotnet REQUIRED)
  skiff_add_wire(csharp)
endif()

include(functions.cmake)

if(SKIFF_TESTS)
  add_subdirectory(tests)
endif()
