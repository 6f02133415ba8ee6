#include <vector>

#include "core/backends/cuda/product.h"
#include "core/ops/shapes/recurrent.h"
#include "generated/kernels/cuda_kernels.h"

namespace skiff {
namespace {

// Null if the op has no lengths.
absl::StatusOr<const int64_t*> UploadLengths(CudaContext& context, const RnnArgs& args) {
  if (args.sequence_length == nullptr) return nullptr;
  std::vector<int64_t> lengths(args.x.dim(1));
  for (int64_t i = 0; i < std::ssize(lengths); ++i)
    lengths[i] = args.sequence_length->at(i).integer();
  return context.Table(std::move(lengths));
}

// `x` is [rows, features], and the matrix [columns, features].
absl::Status Project(CudaContext& context, const float* x, int64_t rows, const TensorView& matrix,
                     float* out) {
  const int64_t features = matrix.dim(1);
  return Multiply(
      context,
      {rows, matrix.dim(0), features, {x, features}, {matrix.data<float>(), features}, out});
}

}  // namespace

// The matrices already have their terms last.
PackResult RnnPackCuda(const Gpu&, const RnnArgs&) { return nullptr; }

absl::Status RnnCuda(CudaContext& context, const RnnArgs& args) {
  SKIFF_ASSIGN_OR_RETURN(const RnnWeights weights, RnnWeights::Of(args));
  for (size_t i = 0; i < args.state.size(); ++i)
    CopyView(context.stream(), args.pre_state[i], StridedView(args.pre_state[i]), args.state[i]);
  const int64_t steps = args.x.dim(0);
  const int64_t batch = args.x.dim(1);
  const int64_t size = args.hidden_size;
  const int64_t width = weights.gate_width();
  const int64_t directions = weights.directions();
  if (steps * batch == 0) return absl::OkStatus();
  SKIFF_ASSIGN_OR_RETURN(const int64_t* lengths, UploadLengths(context, args));
  SKIFF_ASSIGN_OR_RETURN(
      float* from_input,
      context.Scratch<float>(SaturatingProduct({directions, steps, batch, width})));
  SKIFF_ASSIGN_OR_RETURN(float* from_hidden, context.Scratch<float>(batch * width));

  // A layer has consumed its input before it writes any output, so all write to `out`.
  auto* out = args.out.data<float>();
  for (int64_t cell = 0; cell < weights.cells(); ++cell) {
    const int64_t direction = cell % directions;
    for (int64_t i = 0; direction == 0 && i < directions; ++i) {
      SKIFF_RETURN_IF_ERROR(Project(context, cell == 0 ? args.x.data<float>() : out, steps * batch,
                                    weights.matrix(cell + i, 0),
                                    from_input + i * steps * batch * width));
    }
    float* hidden = args.state.front().data<float>() + cell * batch * size;
    float* memory = args.state.back().data<float>() + cell * batch * size;
    for (int64_t count = 0; count < steps; ++count) {
      const int64_t step = direction == 0 ? count : steps - 1 - count;
      SKIFF_RETURN_IF_ERROR(Project(context, hidden, batch, weights.matrix(cell, 1), from_hidden));
      Launch(context, batch * size,
             cuda::RnnStep{.mode = args.mode,
                           .units = size,
                           .gate_width = width,
                           .from_input = {from_input + (direction * steps + step) * batch * width,
                                          OptionalFloats(weights.bias(cell, 0))},
                           .from_hidden = {from_hidden, OptionalFloats(weights.bias(cell, 1))},
                           .lengths = lengths,
                           .step = step,
                           .hidden = hidden,
                           .memory = memory,
                           .out = out + (step * batch * directions + direction) * size,
                           .out_stride = directions * size});
    }
  }
  return absl::OkStatus();
}

}  // namespace skiff
