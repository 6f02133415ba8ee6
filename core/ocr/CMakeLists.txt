file(GLOB sources CONFIGURE_DEPENDS *.cc)

# These work on a page's lines and words, which takes no time beside its pixels.
set(text_sources ${sources})
list(FILTER text_sources INCLUDE REGEX
  "/(bidi|cells|columns|dictionary|doubts|flows|initials|line_parts|lost_quotes|models|ocr|overflows|page|page_reader|quotes|reading_order|sections)\\.cc$")
list(REMOVE_ITEM sources ${text_sources})
add_library(skiff_ocr OBJECT ${sources})
add_library(skiff_ocr_text OBJECT ${text_sources})
skiff_optimize(skiff_ocr_text size)
foreach(target skiff_ocr skiff_ocr_text)
  target_link_libraries(${target} PRIVATE skiff_base)
  skiff_unite(${target})
endforeach()
