// What convolutions and matrix products share: their weights, and their epilogue.
#ifndef SKIFF_CORE_BACKENDS_CUDA_LAYER_H_
#define SKIFF_CORE_BACKENDS_CUDA_LAYER_H_

#include "absl/functional/function_ref.h"
#include "core/backends/common/epilogue.h"
#include "core/backends/cuda/launch.h"

namespace skiff {

// A layer's weights, where its kernel reads them. The last two may be null.
struct LayerWeights {
  const float* matrix;
  const float* gain;
  const float* bias;
};

// A layer's inputs as they were given, and how its kernel wants the matrix.
struct LayerInputs {
  // The op's main weight is [outer, rows, columns], and the kernel takes [outer, columns, rows].
  bool must_transpose() const { return split.size > 1 && split.inner > 1; }

  // Does that once, at load.
  PackResult Pack(const Gpu& gpu) const;
  // What Pack gave, or else the inputs, transposed now.
  absl::StatusOr<LayerWeights> Weights(CudaContext& context, const PackedWeights* packed) const;

  const TensorView& matrix;
  AxisSplit split;
  const TensorView* gain;
  const TensorView* bias;
};

// An op's epilogue, with the tensors of one call.
struct LayerEnd {
  using Kernel = absl::FunctionRef<absl::Status(const cuda::Ending& ending, float* results)>;

  template <class Args>
  static absl::StatusOr<LayerEnd> Of(const Args& args, const LayerWeights& weights) {
    SKIFF_ASSIGN_OR_RETURN(Epilogue epilogue, Epilogue::Of(args));
    return LayerEnd{std::move(epilogue), weights, args.residual, args.out};
  }

  // Has `kernel` write the op's own result, of `shape`, with all of the epilogue that an ending can
  // hold. The rest follows in passes of its own.
  absl::Status Run(CudaContext& context, const Shape& shape, Kernel kernel) const;

  Epilogue epilogue;
  LayerWeights weights;
  const TensorView* residual;
  const MutableTensorView& out;
};

// Applies the ending to `count` sums, in place.
void Finish(CudaContext& context, float* sums, int64_t count, int64_t channels,
            const cuda::Ending& ending, cuda::Exponents exponents = {});

}  // namespace skiff

#endif  // SKIFF_CORE_BACKENDS_CUDA_LAYER_H_
