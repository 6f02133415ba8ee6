#include "core/backends/cuda/epilogue.h"

#include <algorithm>

#include "core/backends/common/blocked_loop.h"
#include "core/backends/cuda/kernel_table.h"
#include "core/base/text.h"

namespace skiff {
namespace {

absl::StatusOr<cuda::Formula> TailOf(const Epilogue& epilogue) {
  cuda::Formula tail;
  if (epilogue.tail == nullptr) return tail;
  const CudaKernelEntry* entry = FindCudaEntry(*epilogue.tail, {DataType::kFloat32});
  if (entry == nullptr) return Unimplemented(Quoted(epilogue.tail->name), " has no CUDA kernel");
  tail.number = entry->formula;
  std::ranges::copy(epilogue.tail_attrs, tail.attrs);
  return tail;
}

}  // namespace

absl::Status CudaEpilogue::Run(CudaContext& context, const Shape& shape, int64_t channels,
                               absl::FunctionRef<absl::Status(float*)> kernel) const {
  auto* results = out.data<float>();
  if (ElementCount(shape) != out.size()) {
    SKIFF_ASSIGN_OR_RETURN(results, context.Scratch<float>(ElementCount(shape)));
  }
  SKIFF_RETURN_IF_ERROR(kernel(results));
  if (gain == nullptr && bias == nullptr && residual == nullptr && epilogue.IsIdentity()) {
    return absl::OkStatus();
  }

  SKIFF_ASSIGN_OR_RETURN(const cuda::Formula tail, TailOf(epilogue));
  const Shape strides[] = {
      BroadcastStrides(shape, out.shape()),
      BroadcastStrides(residual != nullptr ? residual->shape() : shape, out.shape())};
  Launch(context, out.size(),
         cuda::Finish<float>{.walk = WalkOf<2>(out.shape(), strides),
                             .results = results,
                             .channels = channels,
                             .gain = OptionalFloats(gain),
                             .bias = OptionalFloats(bias),
                             .residual = OptionalFloats(residual),
                             .out = out.data<float>(),
                             .ramp = epilogue.ramp.RoundedTo<float>(),
                             .tail = tail});
  return absl::OkStatus();
}

}  // namespace skiff
