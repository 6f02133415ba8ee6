#include "core/backends/cuda/layer.h"

#include <algorithm>

#include "core/backends/cuda/kernel_table.h"
#include "core/base/text.h"
#include "generated/args/math.h"

namespace skiff {
namespace {

struct PackedLayer final : PackedWeights {
  std::string layout() const override { return "terms last, float32"; }
  int64_t byte_size() const override { return bytes; }

  LayerWeights weights = {};
  std::vector<DenseTensor> tensors;
  int64_t bytes = 0;
};

void Transpose(Stream& stream, const TensorView& from, const AxisSplit& split, void* to) {
  const TensorView stored(from.dtype(), {split.outer, split.size, split.inner}, from.bytes());
  const StridedView view = StridedView(stored).Permuted({0, 2, 1});
  CopyView(stream, stored, view, {from.dtype(), view.shape, to});
}

absl::StatusOr<const CudaKernelEntry*> FloatEntryOf(const OpSpec& op) {
  if (const CudaKernelEntry* entry = FindCudaEntry(op, {DataType::kFloat32})) return entry;
  return Unimplemented(Quoted(op.name), " has no CUDA kernel");
}

}  // namespace

PackResult LayerInputs::Pack(const Gpu& gpu) const {
  if (!must_transpose()) return nullptr;
  auto packed = std::make_unique<PackedLayer>();
  const auto keep = [&](const DenseTensor& tensor) {
    packed->bytes += tensor.byte_size();
    return packed->tensors.emplace_back(tensor).data<float>();
  };
  SKIFF_ASSIGN_OR_RETURN(const DenseTensor stored, gpu.Upload(matrix));
  SKIFF_ASSIGN_OR_RETURN(const DenseTensor transposed,
                         gpu.Allocate(matrix.dtype(), matrix.shape()));
  SKIFF_RETURN_IF_ERROR(
      gpu.RunNow([&](Stream& stream) { Transpose(stream, stored, split, transposed.bytes()); }));
  packed->weights.matrix = keep(transposed);
  for (const auto& [input, copy] :
       {std::pair(gain, &packed->weights.gain), std::pair(bias, &packed->weights.bias)}) {
    if (input == nullptr) continue;
    SKIFF_ASSIGN_OR_RETURN(const DenseTensor uploaded, gpu.Upload(*input));
    *copy = keep(uploaded);
  }
  return packed;
}

absl::StatusOr<LayerWeights> LayerInputs::Weights(CudaContext& context,
                                                  const PackedWeights* packed) const {
  SKIFF_ASSIGN_OR_RETURN(const auto* layer, PackedAs<PackedLayer>(packed));
  if (layer != nullptr) return layer->weights;
  LayerWeights weights{matrix.data<float>(), OptionalFloats(gain), OptionalFloats(bias)};
  if (!must_transpose()) return weights;
  SKIFF_ASSIGN_OR_RETURN(float* transposed, context.Scratch<float>(matrix.size()));
  Transpose(context.stream(), matrix, split, transposed);
  weights.matrix = transposed;
  return weights;
}

absl::Status LayerEnd::Run(CudaContext& context, const Shape& shape, Kernel kernel) const {
  cuda::Ending ending{.ramp = epilogue.ramp.RoundedTo<float>()};
  cuda::Formula last_pass;
  if (epilogue.tail != nullptr) {
    SKIFF_ASSIGN_OR_RETURN(const CudaKernelEntry* entry, FloatEntryOf(*epilogue.tail));
    cuda::Formula& tail = entry->is_activation ? ending.tail : last_pass;
    tail.number = entry->formula;
    std::ranges::copy(epilogue.tail_attrs, tail.attrs);
  }

  auto* const to = out.data<float>();
  const int64_t count = ElementCount(shape);
  if (residual == nullptr || (residual->size() == count && out.size() == count)) {
    ending.gain = weights.gain;
    ending.bias = weights.bias;
    ending.residual = OptionalFloats(residual);
    SKIFF_RETURN_IF_ERROR(kernel(ending, to));
  } else {
    SKIFF_ASSIGN_OR_RETURN(float* results,
                           out.size() == count ? to : context.Scratch<float>(count));
    SKIFF_RETURN_IF_ERROR(kernel({.gain = weights.gain, .bias = weights.bias}, results));
    SKIFF_ASSIGN_OR_RETURN(const CudaKernelEntry* add, FloatEntryOf(kAddOp));
    LaunchFormula<float>(context, {add->formula}, {{out.dtype(), shape, results}, *residual}, out);
    Finish(context, to, out.size(), out.size(), ending);
  }
  if (last_pass.number != cuda::Formula::kNone)
    LaunchFormula<float>(context, last_pass, {out}, out);
  return absl::OkStatus();
}

void Finish(CudaContext& context, float* sums, int64_t count, int64_t channels,
            const cuda::Ending& ending, cuda::Exponents exponents) {
  if (ending.IsIdentity() && exponents.of_rows == nullptr) return;
  InLanesOf(channels, [&]<int kLanes> {
    Launch(context, count / kLanes, cuda::Finish<kLanes>{sums, channels, exponents, ending});
  });
}

}  // namespace skiff
