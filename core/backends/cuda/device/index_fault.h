#ifndef SKIFF_CORE_BACKENDS_CUDA_DEVICE_INDEX_FAULT_H_
#define SKIFF_CORE_BACKENDS_CUDA_DEVICE_INDEX_FAULT_H_

#include <cstdint>

namespace skiff {

// Where a GPU kernel records an index that is out of range, since it cannot return an error.
struct IndexFault {
  int64_t happened;
  int64_t index;
  int64_t size;
};

}  // namespace skiff

#endif  // SKIFF_CORE_BACKENDS_CUDA_DEVICE_INDEX_FAULT_H_
