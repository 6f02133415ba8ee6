file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc)
add_executable(skiff_cli ${sources})
add_executable(Skiff::command ALIAS skiff_cli)
set_target_properties(skiff_cli PROPERTIES OUTPUT_NAME skiff EXPORT_NAME command PDB_NAME skiff_cli)
skiff_optimize(skiff_cli size)  # Its time is spent in the library.
skiff_unite(skiff_cli)
# The library does not export its file calls, so the command has them too.
target_link_libraries(skiff_cli PRIVATE
  skiff_base skiff_cli11 skiff_curl skiff_json skiff_mbedtls skiff_png)

# Zig gives each binary its own libc++, and an exception cannot pass from one of those to another.
option(SKIFF_STANDALONE_COMMAND "Build the library into the command" OFF)
if(SKIFF_STANDALONE_COMMAND)
  skiff_embed(skiff_cli)
else()
  target_link_libraries(skiff_cli PRIVATE Skiff::skiff)
endif()
