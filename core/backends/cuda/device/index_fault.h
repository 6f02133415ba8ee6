#ifndef SKIFF_CORE_BACKENDS_CUDA_DEVICE_INDEX_FAULT_H_
#define SKIFF_CORE_BACKENDS_CUDA_DEVICE_INDEX_FAULT_H_

#include <cstdint>

namespace skiff::cuda {

// Where kernels record an index that is out of range, since they cannot return an error.
struct IndexFault {
  // The op that first found one, as the host knows it. Null if none has.
  const void* finder;
  int64_t index;
  int64_t size;
};

struct IndexWatch {
  IndexFault* fault;
  const void* op;
};

}  // namespace skiff::cuda

#endif  // SKIFF_CORE_BACKENDS_CUDA_DEVICE_INDEX_FAULT_H_
