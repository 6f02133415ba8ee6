file(GLOB sources CONFIGURE_DEPENDS *.cc)
list(FILTER sources EXCLUDE REGEX "/main\\.cc$")
add_library(skiff_opgen STATIC ${sources})
target_compile_options(skiff_opgen PRIVATE -O0)  # Everything waits for it, and it runs for moments.
target_link_libraries(skiff_opgen PUBLIC skiff_foundation skiff_op_def_proto)

add_executable(opgen main.cc)
target_compile_options(opgen PRIVATE -O0)
target_link_libraries(opgen PRIVATE skiff_opgen CLI11::CLI11)

# The library is built from the checked-in generated/, so a faulty schema or a stale copy stops it.
file(GLOB_RECURSE inputs CONFIGURE_DEPENDS
  ${PROJECT_SOURCE_DIR}/schema/*.pbtxt ${PROJECT_SOURCE_DIR}/generated/*)
add_custom_command(
  OUTPUT checked.stamp
  COMMAND opgen --check --schema ${PROJECT_SOURCE_DIR}/schema
          --output ${PROJECT_SOURCE_DIR}/generated
  COMMAND ${CMAKE_COMMAND} -E touch checked.stamp
  DEPENDS opgen ${inputs}
  COMMENT "Checking generated/ against the schemas"
  VERBATIM)
add_custom_target(skiff_check_generated DEPENDS checked.stamp)
