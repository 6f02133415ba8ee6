file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_library(skiff_ocr OBJECT ${sources})
target_link_libraries(skiff_ocr PRIVATE skiff_base)
skiff_unite(skiff_ocr)
