file(GLOB sources CONFIGURE_DEPENDS *.cc api/*.cc)
list(FILTER sources EXCLUDE REGEX "/main\\.cc$")
add_library(skiff_opgen STATIC ${sources})
skiff_optimize(skiff_opgen none)  # Everything waits for it, and it runs for moments.
target_link_libraries(skiff_opgen PUBLIC skiff_schema skiff_foundation skiff_api_def_proto)
skiff_precompile(skiff_opgen google/protobuf/message.h)

add_executable(opgen main.cc)
add_executable(Skiff::opgen ALIAS opgen)
set_target_properties(opgen PROPERTIES OUTPUT_NAME skiff-opgen)
skiff_optimize(opgen none)
target_link_libraries(opgen PRIVATE skiff_opgen skiff_cli11)

include(${PROJECT_SOURCE_DIR}/tools/package/SkiffOpLibrary.cmake)
set_property(GLOBAL PROPERTY SKIFF_SCHEMA_FOLDER ${PROJECT_SOURCE_DIR}/schema)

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
