# How every target of Skiff's is compiled, and where it goes.

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

# -O3 makes the code larger and slower to build; the kernels unroll and vectorise by hand.
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

add_compile_options(-Wall -Wextra -Wno-sign-compare -ffunction-sections -fdata-sections
                    $<$<BOOL:${SKIFF_WERROR}>:-Werror>)
# GCC sees reads of inactive members in every move of a std::variant.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
add_link_options(LINKER:--gc-sections LINKER:--as-needed)

if(SKIFF_SANITIZE)
  # With its checks for null, GCC cannot compile Abseil's constant expressions; a null pointer still
  # faults. The definitions keep the layouts of the prebuilt Abseil and protobuf.
  add_compile_options(-fsanitize=${SKIFF_SANITIZE} -fno-sanitize-recover=all -g1
                      -fno-sanitize=null,nonnull-attribute,returns-nonnull-attribute)
  add_compile_definitions(NDEBUG NDEBUG_SANITIZER)
  add_link_options(-fsanitize=${SKIFF_SANITIZE})
endif()

# Linked into each binary that goes into a package.
add_library(skiff_older_libstdcxx OBJECT ${CMAKE_CURRENT_LIST_DIR}/older_libstdcxx.cc)

# skiff_precompile(TARGET [HEADER...]): parses other libraries' headers once for the whole target,
# which halves the time of most sources. All of them must then have the same options.
function(skiff_precompile target)
  set(headers algorithm array atomic chrono cmath deque filesystem functional map memory mutex
    numeric optional ranges set span stop_token string string_view variant vector
    absl/container/flat_hash_map.h absl/container/flat_hash_set.h absl/container/inlined_vector.h
    absl/functional/function_ref.h absl/status/statusor.h absl/strings/str_cat.h
    absl/strings/str_join.h ${ARGN})
  list(TRANSFORM headers REPLACE ".+" "<\\0>")
  target_precompile_headers(${target} PRIVATE ${headers})
  # These let ccache keep what is built with them.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fpch-preprocess>
                         "$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")
endfunction()
