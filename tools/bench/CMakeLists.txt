find_package(benchmark CONFIG REQUIRED)

add_executable(call_overhead EXCLUDE_FROM_ALL call_overhead.cc)
target_link_libraries(call_overhead PRIVATE Skiff::skiff benchmark::benchmark_main)

add_executable(new_shapes EXCLUDE_FROM_ALL new_shapes.cc)
target_link_libraries(new_shapes PRIVATE Skiff::skiff skiff_older_libstdcxx)

foreach(name engines fma_peak formulas loading runner)
  add_executable(bench_${name} EXCLUDE_FROM_ALL ${name}.cc)
  target_link_libraries(bench_${name} PRIVATE Skiff::skiff)
endforeach()
foreach(name fma_peak formulas)
  target_include_directories(bench_${name} PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(bench_${name} PRIVATE hwy::hwy)
endforeach()
