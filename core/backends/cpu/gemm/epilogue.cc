#include "core/backends/cpu/gemm/epilogue.h"

#include <cmath>

#include "core/backends/cpu/elementwise/elementwise.h"
#include "core/base/text.h"
#include "generated/args/math.h"

namespace skiff {
namespace {

CpuEpilogue::Form FormOf(const BasicRamp<float>& ramp) {
  using enum CpuEpilogue::Form;
  if (ramp.IsIdentity()) return kNone;
  if (ramp.form == RampForm::kGated) return kGate;
  if (ramp.slope != 1 || ramp.offset != 0) return kRamp;
  if (std::isnan(ramp.at_nan)) return kClamp;
  return ramp.at_nan == ramp.low ? kRectify : kRamp;
}

}  // namespace

absl::StatusOr<CpuEpilogue> CpuEpilogue::Bind(const Epilogue& epilogue) {
  CpuEpilogue bound;
  bound.ramp = epilogue.ramp.RoundedTo<float>();
  bound.form = FormOf(bound.ramp);
  if (epilogue.tail == nullptr) return bound;
  bound.tail = FindRow(*epilogue.tail, DataType::kFloat32);
  if (bound.tail == nullptr)
    return Unimplemented(Quoted(epilogue.tail->name), " does not take float32");
  bound.tail_attrs.assign(epilogue.tail_attrs.begin(), epilogue.tail_attrs.end());
  return bound;
}

absl::Status RunFused(CpuContext& context, const Shape& shape, const TensorView* residual,
                      const CpuEpilogue& epilogue, const MutableTensorView& out,
                      absl::FunctionRef<absl::Status(const FusedOutput&)> kernel) {
  if (residual == nullptr) return kernel({out.data<float>(), nullptr, &epilogue});
  if (residual->size() == out.size() && ElementCount(shape) == out.size()) {
    return kernel({out.data<float>(), residual->data<float>(), &epilogue});
  }
  SKIFF_ASSIGN_OR_RETURN(float* result, context.Scratch<float>(ElementCount(shape)));
  const CpuEpilogue none;
  SKIFF_RETURN_IF_ERROR(kernel({result, nullptr, &none}));
  SKIFF_RETURN_IF_ERROR(ApplyRow(context, FindRow(kAddOp, DataType::kFloat32),
                                 {TensorView(DataType::kFloat32, shape, result), *residual},
                                 nullptr, out));
  context.ParallelRanges(out.size(), 1, [&](int64_t begin, int64_t end, int /*thread*/) {
    float* values = out.data<float>() + begin;
    ApplyEpilogue(values, end - begin, {values, nullptr, &epilogue});
  });
  return absl::OkStatus();
}

}  // namespace skiff
