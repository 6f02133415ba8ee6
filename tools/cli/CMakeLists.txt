file(GLOB sources CONFIGURE_DEPENDS *.cc)
# The library does not export its writer of files, so the command has it compiled in.
add_executable(skiff_cli ${sources} ${PROJECT_SOURCE_DIR}/core/base/file.cc)
add_executable(Skiff::command ALIAS skiff_cli)
set_target_properties(skiff_cli PROPERTIES OUTPUT_NAME skiff EXPORT_NAME command)
target_compile_options(skiff_cli PRIVATE -O1)  # Its time is spent in the library.
target_include_directories(skiff_cli PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(skiff_cli PRIVATE
  Skiff::skiff CLI11::CLI11 nlohmann_json::nlohmann_json absl::statusor absl::str_format
  absl::strings skiff_png skiff_older_libstdcxx)
