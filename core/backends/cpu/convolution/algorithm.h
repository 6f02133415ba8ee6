#ifndef SKIFF_CORE_BACKENDS_CPU_CONVOLUTION_ALGORITHM_H_
#define SKIFF_CORE_BACKENDS_CPU_CONVOLUTION_ALGORITHM_H_

#include <memory>

#include "core/backends/common/packed_weights.h"
#include "core/backends/cpu/gemm/packed_matrices.h"
#include "core/ops/shapes/convolution.h"

namespace skiff {

// One way to compute a float32 convolution, with the weights packed for it. The choice depends on
// the weights and the attributes alone, so one packing serves every size of image.
class ConvAlgorithm : public PackedWeights {
 public:
  virtual absl::Status Run(CpuContext& context, const ConvGeometry& geometry, const float* x,
                           const FusedOutput& out) const = 0;

  // These two mean what they do in a RegionKernel.
  virtual int64_t granule() const { return 1; }
  virtual int64_t fixed_bytes() const { return byte_size(); }

  CpuEpilogue epilogue;
};

using ConvResult = absl::StatusOr<std::unique_ptr<ConvAlgorithm>>;

// Any convolution, as a matrix product whose rows point into the image.
ConvResult PackIndirect(const Conv2dNhwcArgs& args);
// Its two steps. Each group has a matrix, with a row for each tap and input channel.
absl::StatusOr<PackedMatrices> PackFilters(const Conv2dNhwcArgs& args);
std::unique_ptr<ConvAlgorithm> MakeIndirect(const Conv2dNhwcArgs& args, PackedMatrices filters);
// One filter for each channel.
ConvResult PackDepthwise(const Conv2dNhwcArgs& args);
// Dense 3 x 3 filters at stride 1, with a quarter of the multiplications.
bool SuitsWinograd(const Conv2dNhwcArgs& args);
ConvResult PackWinograd(const Conv2dNhwcArgs& args);

ConvResult PackTransposed(const Conv2dTransposeNhwcArgs& args);
// Whether each output pixel is reached by exactly one input pixel and one tap, at any image size.
bool TilesOutput(const Conv2dTransposeNhwcArgs& args);

}  // namespace skiff

#endif  // SKIFF_CORE_BACKENDS_CPU_CONVOLUTION_ALGORITHM_H_
