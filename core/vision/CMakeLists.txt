# A pipeline's image side. Only the public headers and its own are in its reach.
file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_library(skiff_vision OBJECT ${sources})
target_include_directories(skiff_vision PRIVATE ${public_headers})
target_compile_options(skiff_vision PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fvect-cost-model=dynamic>)
target_link_libraries(skiff_vision PRIVATE absl::cleanup absl::strings JPEG::JPEG skiff_png skiff_yaml)
