# DocumentReader and DocumentWriter.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc)
add_library(skiff_document OBJECT ${sources})
target_compile_definitions(skiff_document PRIVATE SKIFF_VERSION="${PROJECT_VERSION}")
target_link_libraries(skiff_document PRIVATE skiff_base skiff_json skiff_mbedtls skiff_zlib)
skiff_optimize(skiff_document size)
skiff_unite(skiff_document)
if(NOT MSVC)
  # It goes through every pixel of a page.
  set_source_files_properties(layout/rules.cc PROPERTIES COMPILE_OPTIONS "$<$<CONFIG:Release>:-O2>")
endif()
