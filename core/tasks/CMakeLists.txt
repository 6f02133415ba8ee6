# Classifier, Detector and Segmenter.
file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_library(skiff_tasks OBJECT ${sources})
target_link_libraries(skiff_tasks PRIVATE skiff_base)
skiff_optimize(skiff_tasks size)
skiff_unite(skiff_tasks)
