# Builds each API a second time, over the ops and the class in schema/. They take every kind of
# argument and throw every kind of exception, which no real ones do.
set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
set(api ${PROJECT_SOURCE_DIR}/schema/api)
set(headers ${generated}/include/skiff/ops.h ${generated}/include/skiff/parrot.h)
set(java_ops ${generated}/java/dev/skiff/Ops.java)

file(GLOB_RECURSE schemas CONFIGURE_DEPENDS schema/*.pbtxt ${api}/*.pbtxt)
add_custom_command(
  OUTPUT ${generated}/swig/api.i ${generated}/swig/ops.i ${headers} ${java_ops}
         ${generated}/csharp/Api.cs ${generated}/csharp/Ops.cs ${generated}/csharp/OpEnums.cs
  COMMAND opgen --schema ${CMAKE_CURRENT_SOURCE_DIR}/schema --api ${api} --output ${generated}
  DEPENDS opgen ${schemas}
  COMMENT "Generating the echo ops"
  VERBATIM)

add_library(echo_ops OBJECT echo_ops.cc parrot.cc ${headers})
target_include_directories(echo_ops BEFORE PRIVATE ${generated}/include)
target_link_libraries(echo_ops PRIVATE Skiff::skiff)

function(add_echo_test language)
  add_dependencies(echo_${language}_native_swig echo_ops)
  target_link_libraries(echo_${language}_native PRIVATE echo_ops)
  add_test(NAME ${language}.echo COMMAND ${CMAKE_COMMAND}
    "-DEXPECTED=${CMAKE_COMMAND};-E;cat;${CMAKE_CURRENT_SOURCE_DIR}/expected.txt" "-DACTUAL=${ARGN}"
    -P ${PROJECT_SOURCE_DIR}/tools/cmake/same_output.cmake)
  set_tests_properties(${language}.echo PROPERTIES ENVIRONMENT LC_ALL=C.UTF-8)
endfunction()

if(SKIFF_JAVA)
  find_package(Java 11 REQUIRED COMPONENTS Development)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/java)
  skiff_add_native_library(echo_java_native java ${generated} ${folder})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS
    java/*.java ${PROJECT_SOURCE_DIR}/java/src/main/*.java)
  list(APPEND sources ${java_ops} ${echo_java_native_swig_sources})
  add_custom_command(
    OUTPUT ${folder}/classes/Echo.class
    COMMAND ${Java_JAVAC_EXECUTABLE} --release 11 -encoding UTF-8 -Xlint:all -Xdoclint:all,-missing
            -Werror -sourcepath ${generated}/java -d ${folder}/classes ${sources}
    DEPENDS opgen ${schemas} ${sources}
    COMMENT "Building the Java echo test"
    VERBATIM)
  add_custom_target(echo_java ALL DEPENDS ${folder}/classes/Echo.class)
  add_dependencies(echo_java echo_java_native)
  add_echo_test(java ${Java_JAVA_EXECUTABLE} -Xcheck:jni -cp ${folder}/classes Echo)
endif()

if(SKIFF_CSHARP)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/csharp)
  skiff_add_native_library(echo_csharp_native csharp ${generated} ${folder})
  skiff_add_dotnet_build(echo_csharp ${CMAKE_CURRENT_SOURCE_DIR}/csharp/Echo.csproj
    ${generated} ${folder})
  add_echo_test(csharp ${SKIFF_DOTNET} ${folder}/Echo.dll)
endif()
