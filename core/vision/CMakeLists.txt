# A pipeline's image side.
file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_library(skiff_vision OBJECT ${sources})
target_link_libraries(skiff_vision PRIVATE
  skiff_base skiff_gif skiff_jpeg skiff_png skiff_tiff skiff_webp skiff_yaml)
skiff_unite(skiff_vision)
