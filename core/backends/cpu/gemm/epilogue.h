#ifndef SKIFF_CORE_BACKENDS_CPU_GEMM_EPILOGUE_H_
#define SKIFF_CORE_BACKENDS_CPU_GEMM_EPILOGUE_H_

#include <vector>

#include "absl/functional/function_ref.h"
#include "core/backends/common/epilogue.h"
#include "core/backends/cpu/elementwise/row.h"
#include "core/device/cpu_context.h"

namespace skiff {

// An Epilogue bound to float32 code, which a kernel applies to each result before the result leaves
// the cache. The default leaves results as they are.
struct CpuEpilogue {
  // The least vector arithmetic that computes `ramp` of a result v.
  enum class Form {
    kNone,
    kClamp,    // clamp(v, low, high), which passes NaN on
    kRectify,  // The same, but NaN gives low
    kRamp,     // clamp(slope * v + offset, low, high), but NaN gives at_nan
    kGate,     // v * clamp(slope * v + offset, low, high) + shift
  };

  static absl::StatusOr<CpuEpilogue> Bind(const Epilogue& epilogue);
  // Binds the one in the arguments of a kernel.
  template <class Args>
  static absl::StatusOr<CpuEpilogue> Of(const Args& args) {
    SKIFF_ASSIGN_OR_RETURN(const Epilogue epilogue, Epilogue::Of(args));
    return Bind(epilogue);
  }

  // The ramp is applied in registers; this then applies the tail to what was stored.
  void ApplyTail(float* values, int64_t count) const {
    const void* input = values;
    if (tail != nullptr) tail(&input, values, count, tail_attrs.data());
  }

  Form form = Form::kNone;
  BasicRamp<float> ramp;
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
  const CpuEpilogue* epilogue;
};

// Writes the epilogue of `results` to `out`, which may be the same memory.
void ApplyEpilogue(const float* results, int64_t count, const FusedOutput& out);

// Runs `kernel`, whose own result has `shape`, and gives `out` the epilogue of it. The kernel does
// all of that itself unless broadcasting is involved.
absl::Status RunFused(CpuContext& context, const Shape& shape, const TensorView* residual,
                      const CpuEpilogue& epilogue, const MutableTensorView& out,
                      absl::FunctionRef<absl::Status(const FusedOutput&)> kernel);

}  // namespace skiff

#endif  // SKIFF_CORE_BACKENDS_CPU_GEMM_EPILOGUE_H_
