// Marks for code that is compiled for GPUs as well as for the host.
#ifndef SKIFF_CORE_BASE_HOST_DEVICE_H_
#define SKIFF_CORE_BASE_HOST_DEVICE_H_

#if defined(__CUDACC__)
#define SKIFF_HOST_DEVICE __host__ __device__
#else
#define SKIFF_HOST_DEVICE
#endif

// These apply on the GPU alone. An array stays in registers only if the loops over it are unrolled.
#if defined(__CUDA_ARCH__)
#define SKIFF_UNROLL _Pragma("unroll")
#define SKIFF_DO_NOT_UNROLL _Pragma("unroll 1")
#else
#define SKIFF_UNROLL
#define SKIFF_DO_NOT_UNROLL
#endif

namespace skiff {

// A product that is not fused with an addition after it. None is on the host, but most are on a
// GPU.
template <class T>
SKIFF_HOST_DEVICE T RoundedProduct(T a, T b) {
#if defined(__CUDA_ARCH__)
  static_assert(sizeof(T) == sizeof(float));
  return __fmul_rn(a, b);
#else
  return a * b;
#endif
}

}  // namespace skiff

#endif  // SKIFF_CORE_BASE_HOST_DEVICE_H_
