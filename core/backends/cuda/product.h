#ifndef SKIFF_CORE_BACKENDS_CUDA_PRODUCT_H_
#define SKIFF_CORE_BACKENDS_CUDA_PRODUCT_H_

#include "absl/functional/function_ref.h"
#include "core/backends/cuda/launch.h"

namespace skiff {

// A batch of row-major products: out = left x right.
struct Product {
  struct Operand {
    const float* data;
    // The distance between rows as they lie in memory.
    int64_t row_stride;
    int64_t batch_stride = 0;
    bool transposed = false;
  };

  // No size is zero.
  void Run(CudaContext& context) const;

  int64_t rows;
  int64_t depth;
  int64_t columns;
  Operand left;
  Operand right;
  float* out;
  int64_t out_row_stride;
  int64_t out_batch_stride = 0;
  int64_t batch = 1;
};

// The arguments that an op with `epilogue_channels` has for its epilogue.
struct EpilogueArgs {
  template <class Args>
  explicit EpilogueArgs(const Args& args)
      : gain(args.gain),
        bias(args.bias),
        residual(args.residual),
        ramp(args.ramp),
        tail(args.tail),
        tail_attrs(args.tail_attrs),
        out(args.out) {}

  const TensorView* gain;
  const TensorView* bias;
  const TensorView* residual;
  FloatList ramp;
  std::string_view tail;
  FloatList tail_attrs;
  const MutableTensorView& out;
};

// Has `kernel` write its own result, of `shape`, and gives the op's output the epilogue of that.
absl::Status RunWithEpilogue(CudaContext& context, const Shape& shape, int64_t channels,
                             const EpilogueArgs& args,
                             absl::FunctionRef<absl::Status(float*)> kernel);

}  // namespace skiff

#endif  // SKIFF_CORE_BACKENDS_CUDA_PRODUCT_H_
