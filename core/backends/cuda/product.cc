#include "core/backends/cuda/product.h"

#include <algorithm>

#include "core/backends/common/blocked_loop.h"
#include "core/backends/cuda/kernel_registry.h"
#include "core/base/text.h"
#include "core/ops/registry.h"

namespace skiff {

// cuBLAS sees each row-major matrix as its transpose, so it computes out' = right' x left'.
void Product::Run(CudaContext& context) const {
  const auto operand = [](const Operand& matrix) {
    return BlasProduct::Operand{matrix.data, matrix.transposed, matrix.row_stride,
                                matrix.batch_stride};
  };
  context.stream().Multiply({columns, rows, depth, operand(right), operand(left), out,
                             out_row_stride, out_batch_stride, batch, context.allow_tf32()});
}

absl::Status RunWithEpilogue(CudaContext& context, const Shape& shape, int64_t channels,
                             const EpilogueArgs& args,
                             absl::FunctionRef<absl::Status(float*)> kernel) {
  const Shape& out_shape = args.out.shape();
  auto* results = args.out.data<float>();
  if (ElementCount(shape) != args.out.size()) {
    SKIFF_ASSIGN_OR_RETURN(results, context.Scratch<float>(ElementCount(shape)));
  }
  SKIFF_RETURN_IF_ERROR(kernel(results));
  if (args.gain == nullptr && args.bias == nullptr && args.residual == nullptr &&
      args.ramp.empty() && args.tail.empty()) {
    return absl::OkStatus();
  }

  const Shape strides[] = {
      BroadcastStrides(shape, out_shape),
      BroadcastStrides(args.residual != nullptr ? args.residual->shape() : shape, out_shape)};
  cuda::Finish<float> finish{WalkOf<2>(out_shape, strides),
                             results,
                             channels,
                             FloatsOrNull(args.gain),
                             FloatsOrNull(args.bias),
                             FloatsOrNull(args.residual),
                             args.out.data<float>(),
                             static_cast<int>(args.ramp.size())};
  std::ranges::transform(args.ramp, finish.ramp, ConvertElement<float, double>);
  if (!args.tail.empty()) {
    const OpSpec* tail = FindOp(args.tail);
    const CudaKernelEntry* entry =
        tail != nullptr ? FindCudaKernel(*tail, DataType::kFloat32) : nullptr;
    if (entry == nullptr || tail->attrs.size() != args.tail_attrs.size())
      return InvalidArgument(Quoted(args.tail), " cannot end an epilogue");
    finish.tail.number = entry->formula;
    std::ranges::copy(args.tail_attrs, finish.tail.attrs);
  }
  Launch(context, args.out.size(), finish);
  return absl::OkStatus();
}

}  // namespace skiff
