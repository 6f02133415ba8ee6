# How every target of Skiff's is compiled, and where it goes.

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

find_package(Threads REQUIRED)

if(WIN32)
  # skiff.dll, as Java and .NET look for it, whatever the compiler.
  set(CMAKE_SHARED_LIBRARY_PREFIX "")
  set(CMAKE_SHARED_MODULE_PREFIX "")
  add_compile_definitions(NOMINMAX WIN32_LEAN_AND_MEAN _CRT_SECURE_NO_WARNINGS _USE_MATH_DEFINES)
elseif(APPLE)
  # A module would be a bundle, which Zig cannot link.
  set(CMAKE_SHARED_MODULE_CREATE_CXX_FLAGS ${CMAKE_SHARED_LIBRARY_CREATE_CXX_FLAGS})
  set(CMAKE_SHARED_MODULE_SUFFIX .dylib)
endif()

if(MSVC)
  add_compile_options(/utf-8 /bigobj /permissive- /Zc:__cplusplus /wd5030
                      $<$<CXX_COMPILER_ID:MSVC>:/Zc:preprocessor>)
else()
  # -O3 makes the code larger and slower to build; the kernels unroll and vectorise by hand.
  string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")
  add_compile_options(-Wall -Wextra -Wno-sign-compare $<$<BOOL:${SKIFF_WERROR}>:-Werror>)
  # GCC sees reads of inactive members in every move of a std::variant. In a unit of several files,
  # it takes all but the first for headers.
  add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>
                      $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage>)
  if(APPLE)
    add_link_options(LINKER:-dead_strip)
  elseif(WIN32)
    add_link_options(LINKER:--gc-sections)
  else()
    add_compile_options(-ffunction-sections -fdata-sections)
    add_link_options(LINKER:--gc-sections LINKER:--as-needed)
  endif()
endif()
if(MINGW AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # On Windows GCC cannot align the stack for wide vectors, and yet stores them as if it had.
  add_compile_options(-Wa,-muse-unaligned-vector-move -Wa,-mbig-obj)
  # Users compile their own copies of the API's inline functions.
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-fno-keep-inline-dllexport>)
endif()

if(SKIFF_SANITIZE)
  # With its checks for null, GCC cannot compile Abseil's constant expressions; a null pointer still
  # faults. The definitions keep the layouts of the prebuilt Abseil and protobuf.
  add_compile_options(-fsanitize=${SKIFF_SANITIZE} -fno-sanitize-recover=all -g1
                      -fno-sanitize=null,nonnull-attribute,returns-nonnull-attribute)
  add_compile_definitions(NDEBUG NDEBUG_SANITIZER)
  add_link_options(-fsanitize=${SKIFF_SANITIZE})
endif()

if(SKIFF_STATIC_RUNTIME AND WIN32)
  add_link_options(-static)
elseif(SKIFF_STATIC_RUNTIME)
  add_link_options(-static-libstdc++ -static-libgcc LINKER:--exclude-libs,ALL)
endif()

# Windows' libraries and Clang's are the largest, so in them the code that checks calls and passes them
# on is small too. Elsewhere it is quick.
if(WIN32 OR CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  set(SKIFF_SHRINK_PASSING_CODE ON)
endif()

# skiff_optimize(TARGET none|size): for code that takes no time worth saving.
function(skiff_optimize target goal)
  if(MSVC)
    return()
  elseif(goal STREQUAL size AND CMAKE_BUILD_TYPE STREQUAL Release)
    # Zig passes these two to Clang in no other way. The second keeps only what exceptions need.
    target_compile_options(${target} PRIVATE -Os
      "$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -Oz -Xclang -funwind-tables=1>")
  elseif(goal STREQUAL none)
    target_compile_options(${target} PRIVATE -O0)
  endif()
endfunction()

# skiff_export_only(TARGET FILE.map): the shared library exports only what that file lists. Elsewhere
# than in ELF, nothing is exported that is not marked.
function(skiff_export_only target map)
  if(WIN32 OR APPLE)
    return()
  endif()
  # nodelete: the pool's threads run the library's code for as long as the process lives.
  target_link_options(${target} PRIVATE LINKER:--version-script=${map} LINKER:-z,nodelete)
  set_target_properties(${target} PROPERTIES LINK_DEPENDS ${map})
endfunction()

# skiff_unite(TARGET [EXCEPT_REGEX]): with SKIFF_UNITY, the sources in one folder are compiled as one
# unit, so the templates that they share are compiled once. Their private names must therefore differ.
function(skiff_unite target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${SKIFF_UNITY} UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source)
    # Highway compiles such a file several times, by including it.
    file(STRINGS ${source} repeats REGEX "hwy/foreach_target" LIMIT_INPUT 4096)
    if(NOT repeats AND NOT (ARGN AND source MATCHES "${ARGN}"))
      cmake_path(RELATIVE_PATH source BASE_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE relative)
      string(REGEX REPLACE "^.*/(absl|google)/|/[^/]+$" "" folder ${relative})
      string(MAKE_C_IDENTIFIER ${folder} group)
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    endif()
  endforeach()
endfunction()

# skiff_precompile(TARGET [HEADER...]): parses other libraries' headers once for the whole target,
# which halves the time of most sources. All of them must then have the same options.
function(skiff_precompile target)
  set(headers algorithm array atomic chrono cmath deque filesystem functional map memory mutex
    numeric optional ranges set span stop_token string string_view variant vector
    absl/container/flat_hash_map.h absl/container/flat_hash_set.h absl/container/inlined_vector.h
    absl/functional/function_ref.h absl/status/statusor.h absl/strings/str_cat.h
    absl/strings/str_join.h ${ARGN})
  list(TRANSFORM headers REPLACE ".+" "$<$<COMPILE_LANGUAGE:CXX>:<\\0$<ANGLE-R>>")
  target_precompile_headers(${target} PRIVATE ${headers})
  # These let ccache keep what is built with them.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fpch-preprocess>
                         "$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")
endfunction()
