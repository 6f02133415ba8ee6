# java/ and csharp/ set java_example and csharp_example: the commands that run their examples.
set(arguments ${CMAKE_CURRENT_SOURCE_DIR}/pdmodel ${CMAKE_CURRENT_SOURCE_DIR}/images.npy)
set(heading ${CMAKE_COMMAND} -E cmake_echo_color --bold)

add_custom_target(skiff_examples DEPENDS classify_digits)
set(steps COMMAND ${heading} "==> C++" COMMAND classify_digits ${arguments})

function(add_example language title target)
  add_dependencies(skiff_examples ${target})
  set(command ${${language}_example} ${arguments})
  set(steps ${steps} COMMAND ${heading} "==> ${title}" COMMAND ${command} PARENT_SCOPE)
  add_test(NAME ${language}.example COMMAND ${CMAKE_COMMAND}
    "-DEXPECTED=$<TARGET_FILE:classify_digits>;${arguments}" "-DACTUAL=${command}"
    -P ${PROJECT_SOURCE_DIR}/tools/cmake/same_output.cmake)
endfunction()

if(SKIFF_JAVA)
  add_example(java "Java" skiff_java_example)
endif()
if(SKIFF_CSHARP)
  add_example(csharp "C#" skiff_csharp)
endif()

add_custom_target(demo ${steps} USES_TERMINAL VERBATIM COMMENT "Classifying handwritten digits")
add_dependencies(demo skiff_examples)
