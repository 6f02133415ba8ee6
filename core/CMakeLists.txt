set(generated ${PROJECT_SOURCE_DIR}/generated)
set(public_headers ${CMAKE_CURRENT_SOURCE_DIR}/include ${generated}/include)

# The part of the core that opgen shares, and which therefore uses nothing generated.
file(GLOB foundation_sources CONFIGURE_DEPENDS base/*.cc tensor/*.cc)
foreach(name argument attribute_checker derivative evaluate expression formula op_spec pattern
             shapes/named_rule shapes/rules)
  list(APPEND foundation_sources ${CMAKE_CURRENT_SOURCE_DIR}/ops/${name}.cc)
endforeach()
add_library(skiff_foundation OBJECT ${foundation_sources})
target_include_directories(skiff_foundation PUBLIC ${PROJECT_SOURCE_DIR} ${public_headers})
target_link_libraries(skiff_foundation PUBLIC
  absl::flat_hash_map absl::flat_hash_set absl::node_hash_map absl::statusor absl::str_format
  absl::strings Threads::Threads ${CMAKE_DL_LIBS})
skiff_precompile(skiff_foundation)

# It reads schemas: the built-in ones for opgen, and those that a program adds for the library.
file(GLOB schema_sources CONFIGURE_DEPENDS schema/*.cc)
add_library(skiff_schema OBJECT ${schema_sources})
target_compile_options(skiff_schema PRIVATE -Os)
target_link_libraries(skiff_schema PUBLIC skiff_foundation skiff_op_def_proto)
skiff_precompile(skiff_schema google/protobuf/message.h)

file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS
  device/*.cc ops/*.cc backends/*.cc graph/*.cc compile/*.cc formats/*.cc runtime/*.cc plugin/*.cc api/*.cc
  ${generated}/*.cc)
list(REMOVE_ITEM core_sources ${foundation_sources})
add_library(skiff_core OBJECT ${core_sources})
target_compile_definitions(skiff_core PRIVATE SKIFF_VERSION="${PROJECT_VERSION}")
target_link_libraries(skiff_core
  PUBLIC skiff_foundation hwy::hwy skiff_onnx_model_proto skiff_paddle_program_proto
  PRIVATE nlohmann_json::nlohmann_json skiff_op_def_proto skiff_paddle_properties_proto)
if(NOT SKIFF_FUZZ)  # tools/dev has checked, with an opgen that is quicker to build.
  add_dependencies(skiff_core skiff_check_generated)
endif()

# Fusing a multiply with an add changes its rounding, so kernels do it only where they say so.
target_compile_options(skiff_core PRIVATE
  -ffp-contract=off -fno-math-errno $<$<CXX_COMPILER_ID:GNU>:-fvect-cost-model=dynamic>)
skiff_precompile(skiff_core)

# The op functions only pass their arguments on.
set_source_files_properties(${generated}/api/ops.cc PROPERTIES
  COMPILE_OPTIONS "-Os;-fno-inline" SKIP_PRECOMPILE_HEADERS ON)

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

add_library(skiff SHARED)
add_library(Skiff::skiff ALIAS skiff)
target_compile_features(skiff INTERFACE cxx_std_20)
target_include_directories(skiff INTERFACE
  "$<BUILD_INTERFACE:${public_headers}>" $<INSTALL_INTERFACE:include>)
target_link_libraries(skiff PRIVATE
  skiff_ocr skiff_vision skiff_core skiff_schema skiff_foundation skiff_older_libstdcxx)
# nodelete: the pool's threads run this library's code for as long as the process lives.
target_link_options(skiff PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/api/exports.map
  LINKER:--exclude-libs,ALL LINKER:-z,nodelete)
set_target_properties(skiff PROPERTIES LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/api/exports.map)
