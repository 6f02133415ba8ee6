# Only the public headers, core/vision and its own are in OCR's reach.
file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_library(skiff_ocr OBJECT ${sources})
target_include_directories(skiff_ocr PRIVATE ${public_headers})
target_compile_options(skiff_ocr PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fvect-cost-model=dynamic>)
target_link_libraries(skiff_ocr PRIVATE absl::strings skiff_fribidi skiff_protobuf)
