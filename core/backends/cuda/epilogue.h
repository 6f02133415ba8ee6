#ifndef SKIFF_CORE_BACKENDS_CUDA_EPILOGUE_H_
#define SKIFF_CORE_BACKENDS_CUDA_EPILOGUE_H_

#include "absl/functional/function_ref.h"
#include "core/backends/common/epilogue.h"
#include "core/backends/cuda/launch.h"

namespace skiff {

// An op's epilogue, with the tensors of one call.
struct CudaEpilogue {
  // Has `kernel` write the op's own result, of `shape`, and gives `out` the epilogue of that.
  absl::Status Run(CudaContext& context, const Shape& shape, int64_t channels,
                   absl::FunctionRef<absl::Status(float*)> kernel) const;

  const Epilogue& epilogue;
  const TensorView* gain;
  const TensorView* bias;
  const TensorView* residual;
  const MutableTensorView& out;
};

// CudaEpilogue::Run, for the epilogue in the arguments of a launcher.
template <class Args>
absl::Status RunWithEpilogue(CudaContext& context, const Shape& shape, int64_t channels,
                             const Args& args, absl::FunctionRef<absl::Status(float*)> kernel) {
  SKIFF_ASSIGN_OR_RETURN(const Epilogue epilogue, Epilogue::Of(args));
  return CudaEpilogue{epilogue, args.gain, args.bias, args.residual, args.out}.Run(
      context, shape, channels, kernel);
}

}  // namespace skiff

#endif  // SKIFF_CORE_BACKENDS_CUDA_EPILOGUE_H_
