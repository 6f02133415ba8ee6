set(generated ${PROJECT_SOURCE_DIR}/generated)
set(public_headers ${CMAKE_CURRENT_SOURCE_DIR}/include ${generated}/include)

# What depends on the operating system, and the little that stands on that alone.
if(WIN32)
  set(system file_windows os_windows terminal_windows)
elseif(APPLE)
  set(system file_posix os_posix os_macos terminal_posix)
else()
  set(system file_posix os_posix os_linux terminal_posix)
endif()
set(base_sources file holding os text ${system})
list(TRANSFORM base_sources REPLACE ".+" "base/\\0.cc")
add_library(skiff_base STATIC ${base_sources})
target_include_directories(skiff_base PUBLIC ${PROJECT_SOURCE_DIR} ${public_headers})
target_link_libraries(skiff_base PUBLIC skiff_abseil skiff_utf8proc Threads::Threads ${CMAKE_DL_LIBS})
skiff_unite(skiff_base)

if(WIN32)
  add_compile_definitions(SKIFF_EXPORTS)
endif()
if(NOT MSVC)
  # Fusing a multiply with an add changes its rounding, so kernels do it only where they say so.
  add_compile_options(-ffp-contract=off $<$<CXX_COMPILER_ID:GNU>:-fvect-cost-model=dynamic>)
endif()

# The part of the core that opgen shares, and which therefore uses nothing generated.
file(GLOB foundation_sources CONFIGURE_DEPENDS tensor/*.cc)
foreach(name argument attribute_checker derivative evaluate expression formula op_spec pattern
             shapes/named_rule shapes/rules spec_packing)
  list(APPEND foundation_sources ${CMAKE_CURRENT_SOURCE_DIR}/ops/${name}.cc)
endforeach()
add_library(skiff_foundation OBJECT ${foundation_sources})
target_link_libraries(skiff_foundation PUBLIC skiff_base)
skiff_unite(skiff_foundation)
if(SKIFF_SHRINK_PASSING_CODE)
  skiff_optimize(skiff_foundation size)
endif()

# It reads schemas: the built-in ones for opgen, and those that a program adds for the library.
file(GLOB schema_sources CONFIGURE_DEPENDS schema/*.cc)
add_library(skiff_schema OBJECT ${schema_sources})
skiff_optimize(skiff_schema size)
target_link_libraries(skiff_schema PUBLIC skiff_foundation skiff_op_def_proto)
skiff_unite(skiff_schema)
if(NOT SKIFF_UNITY)
  skiff_precompile(skiff_foundation)
  skiff_precompile(skiff_schema google/protobuf/message.h)
endif()

# libskiff_cuda.so needs glibc. Without that, the code that would launch its kernels is left out.
include(CheckSymbolExists)
check_symbol_exists(__GLIBC__ features.h SKIFF_HAS_GLIBC)
file(GLOB cuda_sources CONFIGURE_DEPENDS backends/cuda/*.cc ${generated}/kernels/cuda_*.cc)
set(used_cuda_sources ${cuda_sources})
if(SKIFF_HAS_GLIBC)
  list(FILTER used_cuda_sources EXCLUDE REGEX "/no_gpu\\.cc$")
else()
  list(FILTER used_cuda_sources INCLUDE REGEX "/(cuda_backend|cuda_ops|no_gpu)\\.cc$")
endif()

# These run once for a model, and its time goes into reading and packing the weights. The specs are
# text, and the CUDA back end only launches kernels.
file(GLOB_RECURSE loading_sources CONFIGURE_DEPENDS graph/*.cc formats/*.cc compile/*.cc
  ${generated}/specs/*.cc)
foreach(name api/add_ops api/examples api/graph_builder api/inspect api/model_loading api/namesakes
             api/op_info api/plan api/save plugin/added_ops)
  list(APPEND loading_sources ${CMAKE_CURRENT_SOURCE_DIR}/${name}.cc)
endforeach()
if(SKIFF_SHRINK_PASSING_CODE)
  file(GLOB passing_sources CONFIGURE_DEPENDS api/*.cc plugin/*.cc ops/*.cc ops/shapes/*.cc
    ${generated}/*.cc)
  list(REMOVE_ITEM passing_sources ${foundation_sources})
  list(APPEND loading_sources ${passing_sources})
  list(REMOVE_DUPLICATES loading_sources)
endif()
add_library(skiff_loading OBJECT ${loading_sources} ${used_cuda_sources})
target_link_libraries(skiff_loading
  PUBLIC skiff_foundation skiff_onnx_model_proto skiff_paddle_program_proto
  PRIVATE skiff_json skiff_op_def_proto skiff_paddle_properties_proto)
target_compile_definitions(skiff_loading PRIVATE SKIFF_VERSION="${PROJECT_VERSION}")
skiff_optimize(skiff_loading size)
skiff_precompile(skiff_loading)
skiff_unite(skiff_loading)

file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS
  device/*.cc ops/*.cc backends/*.cc runtime/*.cc plugin/*.cc api/*.cc
  ${generated}/*.cc)
list(REMOVE_ITEM core_sources ${foundation_sources} ${loading_sources} ${cuda_sources})
add_library(skiff_core OBJECT ${core_sources})
target_compile_definitions(skiff_core PRIVATE SKIFF_VERSION="${PROJECT_VERSION}")
target_link_libraries(skiff_core
  PUBLIC skiff_foundation skiff_highway skiff_onnx_model_proto skiff_paddle_program_proto
  PRIVATE skiff_json skiff_op_def_proto skiff_paddle_properties_proto)
if(SKIFF_TESTS AND NOT CMAKE_CROSSCOMPILING)
  add_dependencies(skiff_core skiff_check_generated)
endif()

if(NOT MSVC)
  target_compile_options(skiff_core PRIVATE -fno-math-errno)
  # The op functions only pass their arguments on.
  set_source_files_properties(${generated}/api/ops.cc PROPERTIES
    COMPILE_OPTIONS "$<$<CONFIG:Release>:-Os;-fno-inline>" SKIP_PRECOMPILE_HEADERS ON)
endif()
skiff_precompile(skiff_core)
skiff_unite(skiff_core)

# An include that rooms.cmake forbids stops the build.
set(check_rooms ${PROJECT_SOURCE_DIR}/tools/cmake/check_rooms.cmake)
file(GLOB_RECURSE checked CONFIGURE_DEPENDS *.cc *.cu *.h *.inc
  ${generated}/*.cc ${generated}/*.h ${generated}/*.inc)
add_custom_command(
  OUTPUT rooms.stamp
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -P ${check_rooms}
  COMMAND ${CMAKE_COMMAND} -E touch rooms.stamp
  DEPENDS rooms.cmake ${check_rooms} ${checked}
  COMMENT "Checking includes against core/rooms.cmake"
  VERBATIM)
add_custom_target(skiff_check_rooms DEPENDS rooms.stamp)
add_dependencies(skiff_core skiff_check_rooms)

add_subdirectory(vision)
add_subdirectory(ocr)
add_subdirectory(tasks)
add_subdirectory(document)

# skiff_embed(TARGET): the whole library becomes a part of that binary.
function(skiff_embed target)
  target_link_libraries(${target} PRIVATE
    skiff_document skiff_tasks skiff_ocr skiff_ocr_text skiff_vision skiff_loading skiff_core
    skiff_schema skiff_foundation)
endfunction()

add_library(skiff SHARED)
add_library(Skiff::skiff ALIAS skiff)
target_compile_features(skiff INTERFACE cxx_std_20)
target_include_directories(skiff INTERFACE
  "$<BUILD_INTERFACE:${public_headers}>" $<INSTALL_INTERFACE:include>)
skiff_embed(skiff)
skiff_export_only(skiff ${CMAKE_CURRENT_SOURCE_DIR}/api/exports.map)
if(SKIFF_STATIC_RUNTIME AND NOT WIN32)
  target_sources(skiff PRIVATE base/host_runtime.cc)
endif()
