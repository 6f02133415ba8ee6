#ifndef SKIFF_CORE_BACKENDS_CPU_POOLING_POOL_IMAGES_H_
#define SKIFF_CORE_BACKENDS_CPU_POOLING_POOL_IMAGES_H_

#include "core/device/cpu_context.h"
#include "core/ops/shapes/pooling.h"

namespace skiff {

// Reduces each window of float32 or float64 images, vectorised over the channels.
struct ImagePooling {
  // kSum is not for adaptive windows.
  enum Reduction { kMax, kMean, kSum };

  absl::Status Run(CpuContext& context, const void* x, void* out) const;

  DataType dtype;
  Reduction reduction;
  Images images;
  PoolAxis rows;
  PoolAxis columns;
  // For kMax only: consecutive images are the planes of volumes, and windows span several.
  PoolAxis planes = {};
};

}  // namespace skiff

#endif  // SKIFF_CORE_BACKENDS_CPU_POOLING_POOL_IMAGES_H_
