# Only the public headers, core/vision and its own are in OCR's reach.
file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_library(skiff_ocr OBJECT ${sources})
target_include_directories(skiff_ocr PRIVATE ${public_headers})
target_link_libraries(skiff_ocr PRIVATE skiff_abseil skiff_utf8proc)
skiff_unite(skiff_ocr)
