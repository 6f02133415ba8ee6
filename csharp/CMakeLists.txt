set(folder ${PROJECT_BINARY_DIR}/csharp)

skiff_add_native_library(skiff_csharp_native csharp ${PROJECT_SOURCE_DIR}/generated ${folder})
target_compile_definitions(skiff_csharp_wire PRIVATE $<$<PLATFORM_ID:Windows>:SKIFF_EXPORTS>)

# Starting MSBuild costs more than compiling, so one run builds every project.
if(SKIFF_TESTS)
  set(project Skiff.sln)
else()
  set(project Skiff/Skiff.csproj)
endif()
skiff_add_dotnet_build(skiff_csharp ${CMAKE_CURRENT_SOURCE_DIR}/${project}
  ${PROJECT_SOURCE_DIR}/generated ${folder})

if(NOT SKIFF_TESTS OR CMAKE_CROSSCOMPILING)
  return()
endif()

set(csharp_example ${SKIFF_DOTNET} ${folder}/ClassifyDigits.dll PARENT_SCOPE)
set(csharp_runner ${SKIFF_DOTNET} ${folder}/NAME.dll PARENT_SCOPE)

# One for each class, whose status is that of Runner.cs.
file(GLOB classes CONFIGURE_DEPENDS Skiff.Tests/*Tests.cs)
foreach(file IN LISTS classes)
  cmake_path(GET file STEM class)
  add_test(NAME csharp.${class} COMMAND ${SKIFF_DOTNET} ${folder}/Skiff.Tests.dll ${class})
  set_tests_properties(csharp.${class} PROPERTIES SKIP_RETURN_CODE 77 ENVIRONMENT
    "SKIFF_COMMAND=$<TARGET_FILE:skiff_cli>;SKIFF_DEMO=${PROJECT_SOURCE_DIR}/tools/demo;SKIFF_TOY=${PROJECT_BINARY_DIR}/toy_ocr")
endforeach()
