# libskiff_cuda.so uses only Skiff's headers, so `tools/dev cuda` builds this folder on its own.
cmake_minimum_required(VERSION 3.25)
set(CMAKE_CUDA_ARCHITECTURES 80 CACHE STRING "")
project(SkiffCuda LANGUAGES CXX CUDA)
find_package(CUDAToolkit 13 REQUIRED)

cmake_path(SET root NORMALIZE ${CMAKE_CURRENT_SOURCE_DIR}/../../../..)
add_library(skiff_cuda MODULE driver.cu grids.cu)
target_include_directories(skiff_cuda PRIVATE ${root} ${root}/core/include ${root}/generated/include)
target_compile_definitions(skiff_cuda PRIVATE SKIFF_VERSION="${Skiff_VERSION}")
target_compile_features(skiff_cuda PRIVATE cuda_std_20)
target_compile_options(skiff_cuda PRIVATE
  --expt-relaxed-constexpr -Xfatbin=-compress-all $<$<BOOL:${SKIFF_WERROR}>:-Werror=all-warnings>)
target_link_libraries(skiff_cuda PRIVATE CUDA::cublas)
target_link_options(skiff_cuda PRIVATE LINKER:--as-needed LINKER:--exclude-libs,ALL LINKER:-z,nodelete)
set_target_properties(skiff_cuda PROPERTIES CUDA_RUNTIME_LIBRARY Static CUDA_VISIBILITY_PRESET hidden)
