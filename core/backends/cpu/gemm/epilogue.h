#ifndef SKIFF_CORE_BACKENDS_CPU_GEMM_EPILOGUE_H_
#define SKIFF_CORE_BACKENDS_CPU_GEMM_EPILOGUE_H_

#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "core/backends/cpu/elementwise/row.h"
#include "core/device/cpu_context.h"
#include "core/ops/op_call.h"

namespace skiff {

// The activation that a kernel applies to each result before the result leaves the cache.
struct Epilogue {
  // The part that is applied in registers, to a result v.
  enum class Form {
    kNone,
    kClamp,    // clamp(v, low, high), which passes NaN on
    kRectify,  // The same, but NaN gives low
    kRamp,     // clamp(slope * v + offset, low, high), but NaN gives at_nan
    kGate,     // v * clamp(slope * v + offset, low, high) + shift
  };

  // From an op's attributes of these names.
  static absl::StatusOr<Epilogue> From(FloatList ramp, std::string_view tail, FloatList tail_attrs);

  // Applies the rest: any element-wise op of one input. In place.
  void ApplyTail(float* values, int64_t count) const {
    const void* input = values;
    if (tail != nullptr) tail(&input, values, count, tail_attrs.data());
  }

  Form form = Form::kNone;
  float slope = 1;
  float offset = 0;
  float low = 0;
  float high = 0;
  float at_nan = 0;
  float shift = 0;
  Row tail = nullptr;
  std::vector<Scalar> tail_attrs;
};

// Where a kernel with an epilogue puts its results. `residual` is null, or laid out like `data`.
struct FusedOutput {
  FusedOutput At(int64_t offset) const {
    return {data + offset, residual != nullptr ? residual + offset : nullptr, epilogue};
  }

  float* data;
  const float* residual;
  const Epilogue* epilogue;
};

// Writes the epilogue of `results` to `out`, which may be the same memory.
void ApplyEpilogue(const float* results, int64_t count, const FusedOutput& out);

// Runs `kernel`, whose own result has `shape`, and gives `out` the epilogue of it. The kernel does
// all of that itself unless broadcasting is involved.
absl::Status RunFused(CpuContext& context, const Shape& shape, const TensorView* residual,
                      const Epilogue& epilogue, const MutableTensorView& out,
                      absl::FunctionRef<absl::Status(const FusedOutput&)> kernel);

}  // namespace skiff

#endif  // SKIFF_CORE_BACKENDS_CPU_GEMM_EPILOGUE_H_
