find_package(Java 11 REQUIRED COMPONENTS Development)
find_program(SKIFF_MAVEN mvn REQUIRED)

set(folder ${PROJECT_BINARY_DIR}/java)
set(jar ${folder}/skiff.jar)
set(maven ${SKIFF_MAVEN} --batch-mode --no-transfer-progress
  --file ${CMAKE_CURRENT_SOURCE_DIR}/pom.xml
  -Drevision=${PROJECT_VERSION} -Dskiff.build=${PROJECT_BINARY_DIR})

skiff_add_native_library(skiff_java_native java ${PROJECT_SOURCE_DIR}/generated ${folder})

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.java ${PROJECT_SOURCE_DIR}/generated/java/*.java)
add_custom_command(
  OUTPUT ${jar}
  COMMAND ${maven} --quiet -DskipTests package
  COMMAND ${CMAKE_COMMAND} -E touch_nocreate ${jar}  # Maven leaves it alone if only tests changed.
  DEPENDS pom.xml ${sources} ${skiff_java_native_swig_sources}
  COMMENT "Building skiff.jar"
  VERBATIM)
add_custom_target(skiff_java ALL DEPENDS ${jar})
add_dependencies(skiff_java skiff_java_native)

if(NOT SKIFF_TESTS OR CMAKE_CROSSCOMPILING)
  return()
endif()

file(GLOB examples CONFIGURE_DEPENDS examples/*.java)
add_custom_command(
  OUTPUT ${folder}/examples/ClassifyDigits.class
  COMMAND ${Java_JAVAC_EXECUTABLE} --release 11 -Xlint:all -Werror -cp ${jar} -d ${folder}/examples
          ${examples}
  DEPENDS skiff_java ${jar} ${examples}
  COMMENT "Building the Java examples"
  VERBATIM)
add_custom_target(skiff_java_example ALL DEPENDS ${folder}/examples/ClassifyDigits.class)
set(run_example ${Java_JAVA_EXECUTABLE} -cp ${jar}:${folder}/examples)
set(java_example ${run_example} ClassifyDigits PARENT_SCOPE)
set(java_runner ${run_example} NAME PARENT_SCOPE)

# A CTest test counts as skipped if any of its JUnit tests skips and none fails.
function(add_java_test name selection)
  add_test(NAME java.${name} COMMAND ${maven} -Dtest=${selection} surefire:test)
  set_tests_properties(java.${name} PROPERTIES
    RESOURCE_LOCK maven
    SKIP_REGULAR_EXPRESSION "Skipped: [1-9].*BUILD SUCCESS"
    # -Xcheck:jni reports misuse of JNI, but lets the tests pass.
    FAIL_REGULAR_EXPRESSION "in native method;JNI local refs;Corrupted channel")
endfunction()

# Those that some machines cannot run stand apart, so that the others still count as passed.
set(mounts "NativeLibraryTest#anUnusableTempFolderIsPassedOver")
add_java_test(locale LocaleTest)
add_java_test(mounts ${mounts})
add_java_test(zoo ZooTest)
add_java_test(api !LocaleTest,!${mounts},!ZooTest)
