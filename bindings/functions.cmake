# skiff_add_native_library(TARGET LANGUAGE GENERATED FOLDER)
#
# Wraps the ops and the API in GENERATED, a folder that opgen wrote, for LANGUAGE: java or csharp. It makes
#   FOLDER/swig/                 the managed sources, which TARGET_swig_sources then lists
#   FOLDER/libskiff_LANGUAGE.so  which has all of the library in it
# Managed code that is built into FOLDER finds it there.
function(skiff_add_native_library target language generated folder)
  set(bindings ${CMAKE_CURRENT_FUNCTION_LIST_DIR})
  set(wrapper ${CMAKE_CURRENT_BINARY_DIR}/${target}_wrapper.cxx)
  if(language STREQUAL "java")
    set(managed_folder ${folder}/swig/dev/skiff)
    set(managed ${managed_folder}/Native.java ${managed_folder}/NativeJNI.java)
    set(flags -package dev.skiff "-DSKIFF_VERSION=\"${PROJECT_VERSION}\"")
  else()
    set(managed_folder ${folder}/swig)
    set(managed ${managed_folder}/Native.cs ${managed_folder}/NativePINVOKE.cs)
    # SWIG's helpers keep callbacks in globals, which two loaded copies of the assembly would share.
    set(flags -namespace Skiff -dllimport skiff_csharp
      -DSWIG_CSHARP_NO_EXCEPTION_HELPER -DSWIG_CSHARP_NO_STRING_HELPER
      -DSWIG_CSHARP_NO_STRING_WITH_LENGTH_HELPER -DSWIG_CSHARP_NO_IMCLASS_STATIC_CONSTRUCTOR)
  endif()

  file(GLOB headers CONFIGURE_DEPENDS ${bindings}/api/*.h)
  add_custom_command(
    OUTPUT ${wrapper} ${managed}
    COMMAND ${CMAKE_COMMAND} -E make_directory ${managed_folder}
    COMMAND ${SWIG_EXECUTABLE} -c++ -${language} ${flags} -Werror -I${PROJECT_SOURCE_DIR}
            -I${generated} -outdir ${managed_folder} -o ${wrapper} ${bindings}/skiff.i
    DEPENDS ${bindings}/skiff.i ${bindings}/${language}/typemaps.i ${headers}
            ${generated}/swig/api.i ${generated}/swig/ops.i
    COMMENT "Running SWIG for ${target}"
    VERBATIM)
  add_custom_target(${target}_swig DEPENDS ${wrapper})
  set(${target}_swig_sources ${managed} PARENT_SCOPE)

  add_library(${target} MODULE ${wrapper})
  add_dependencies(${target} ${target}_swig)
  target_include_directories(${target} BEFORE PRIVATE ${generated}/include)
  target_link_libraries(${target} PRIVATE skiff_${language}_wire)
  skiff_embed(${target})
  skiff_optimize(${target} size)  # Each wrapper only passes its arguments on.
  skiff_export_only(${target} ${bindings}/${language}/exports.map)
  target_link_options(${target} PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--no-undefined>)
  # The generator expression keeps a configuration's name out of the path.
  set_target_properties(${target} PROPERTIES
    OUTPUT_NAME skiff_${language} LIBRARY_OUTPUT_DIRECTORY $<1:${folder}>)
endfunction()

# skiff_add_dotnet_build(TARGET PROJECT GENERATED FOLDER)
#
# Builds a C# project or solution into FOLDER, over the native library TARGET_native.
function(skiff_add_dotnet_build target project generated folder)
  set(csharp ${PROJECT_SOURCE_DIR}/csharp)
  cmake_path(GET project PARENT_PATH own)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS
    ${own}/*.cs ${csharp}/Skiff/*.cs ${csharp}/*.csproj ${csharp}/*.props)
  add_custom_command(
    OUTPUT ${target}.stamp
    # Build servers would outlive the build, and parallel projects would race in FOLDER.
    COMMAND ${SKIFF_DOTNET} build ${project} --configuration Release --verbosity quiet
            --disable-build-servers -maxCpuCount:1 -consoleLoggerParameters:NoSummary
            -p:Version=${PROJECT_VERSION} -p:SkiffGenerated=${generated} -p:SkiffOutput=${folder}
    COMMAND ${CMAKE_COMMAND} -E touch ${target}.stamp
    DEPENDS ${project} ${sources} ${generated}/csharp/Ops.cs ${generated}/csharp/OpEnums.cs
            ${generated}/csharp/Api.cs ${${target}_native_swig_sources}
    COMMENT "Building ${target} with dotnet"
    VERBATIM)
  add_custom_target(${target} ALL DEPENDS ${target}.stamp)
  add_dependencies(${target} ${target}_native)
endfunction()
