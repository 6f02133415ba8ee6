find_package(SWIG 4.1 REQUIRED)

# The part of each language's native library that does not depend on the schemas.
function(skiff_add_wire language)
  add_library(skiff_${language}_wire OBJECT ${language}/wire.cc)
  target_link_libraries(skiff_${language}_wire PUBLIC skiff_bindings)
endfunction()

file(GLOB sources CONFIGURE_DEPENDS *.cc api/*.cc)
add_library(skiff_bindings STATIC ${sources})
if(SKIFF_SHRINK_PASSING_CODE)
  skiff_optimize(skiff_bindings size)
endif()
target_include_directories(skiff_bindings PUBLIC ${PROJECT_SOURCE_DIR})
target_include_directories(skiff_bindings PUBLIC
  $<TARGET_PROPERTY:skiff,INTERFACE_INCLUDE_DIRECTORIES>)

if(SKIFF_JAVA)
  # jni.h is the same on every system. java/jni/ has the few lines that are not.
  find_package(Java 11 REQUIRED COMPONENTS Development)
  file(REAL_PATH ${Java_JAVAC_EXECUTABLE} javac)
  find_path(SKIFF_JNI_HEADERS jni.h HINTS $ENV{JAVA_HOME}/include ${javac}/../../include REQUIRED)
  skiff_add_wire(java)
  target_include_directories(skiff_java_wire SYSTEM PUBLIC ${SKIFF_JNI_HEADERS} java/jni)
endif()
if(SKIFF_CSHARP)
  find_program(SKIFF_DOTNET dotnet REQUIRED)
  skiff_add_wire(csharp)
endif()

include(functions.cmake)

if(SKIFF_TESTS AND NOT CMAKE_CROSSCOMPILING)
  add_subdirectory(tests)
endif()
