foreach(name program weights meta npy)
  add_executable(fuzz_${name} ${name}_fuzzer.cc)
  target_link_libraries(fuzz_${name} PRIVATE skiff_fuzz_support Skiff::skiff)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
endforeach()

add_library(skiff_fuzz_support OBJECT exercise.cc)
target_compile_definitions(skiff_fuzz_support PRIVATE SKIFF_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(skiff_fuzz_support PRIVATE Skiff::skiff)
