#ifndef SKIFF_CORE_BASE_HOST_DEVICE_H_
#define SKIFF_CORE_BASE_HOST_DEVICE_H_

// Marks a function that is compiled for GPUs as well as for the host.
#if defined(__CUDACC__)
#define SKIFF_HOST_DEVICE __host__ __device__
#else
#define SKIFF_HOST_DEVICE
#endif

#endif  // SKIFF_CORE_BASE_HOST_DEVICE_H_
