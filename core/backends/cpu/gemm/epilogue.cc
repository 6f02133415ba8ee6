#include "core/backends/cpu/gemm/epilogue.h"

#include <cmath>

#include "core/backends/cpu/elementwise/elementwise.h"
#include "core/base/text.h"
#include "core/ops/registry.h"
#include "generated/args/math.h"

namespace skiff {

absl::StatusOr<Epilogue> Epilogue::From(FloatList ramp, std::string_view tail,
                                        FloatList tail_attrs) {
  Epilogue epilogue;
  if (!ramp.empty()) {
    epilogue.slope = static_cast<float>(ramp[0]);
    epilogue.offset = static_cast<float>(ramp[1]);
    epilogue.low = static_cast<float>(ramp[2]);
    epilogue.high = static_cast<float>(ramp[3]);
    epilogue.at_nan = static_cast<float>(ramp[4]);
    epilogue.form = Form::kRamp;
    if (epilogue.slope == 1 && epilogue.offset == 0) {
      if (std::isnan(epilogue.at_nan)) epilogue.form = Form::kClamp;
      if (epilogue.at_nan == epilogue.low) epilogue.form = Form::kRectify;
    }
  }
  if (ramp.size() == 6) {
    epilogue.shift = static_cast<float>(ramp[5]);
    epilogue.form = Form::kGate;
  }
  if (tail.empty()) return epilogue;
  const OpSpec* op = FindOp(tail);
  if (op != nullptr && op->inputs.size() == 1 && op->attrs.size() == tail_attrs.size()) {
    epilogue.tail = FindRow(*op, DataType::kFloat32);
  }
  if (epilogue.tail == nullptr) return InvalidArgument(Quoted(tail), " cannot end an epilogue");
  epilogue.tail_attrs.assign(tail_attrs.begin(), tail_attrs.end());
  return epilogue;
}

absl::Status RunFused(CpuContext& context, const Shape& shape, const TensorView* residual,
                      const Epilogue& epilogue, const MutableTensorView& out,
                      absl::FunctionRef<absl::Status(const FusedOutput&)> kernel) {
  if (residual == nullptr) return kernel({out.data<float>(), nullptr, &epilogue});
  if (residual->size() == out.size() && ElementCount(shape) == out.size()) {
    return kernel({out.data<float>(), residual->data<float>(), &epilogue});
  }
  SKIFF_ASSIGN_OR_RETURN(float* result, context.Scratch<float>(ElementCount(shape)));
  const Epilogue none;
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
