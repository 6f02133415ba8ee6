include("${CMAKE_CURRENT_LIST_DIR}/SkiffTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/SkiffOpLibrary.cmake")
set_property(GLOBAL PROPERTY SKIFF_SCHEMA_FOLDER "${CMAKE_CURRENT_LIST_DIR}/../../../share/skiff/schema")
