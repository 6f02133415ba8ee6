#include "core/runtime/workspace.h"

#include "absl/cleanup/cleanup.h"
#include "core/base/os.h"

namespace skiff {

Workspace::Workspace(const Program& program, Device& device, int threads, int64_t memory_limit)
    : budget_(memory_limit),
      context_(device.thread_pool(), threads, budget_),
      arena_(budget_),
      executor_(program, context_, arena_) {}

absl::StatusOr<std::vector<DenseTensor>> Workspace::Run(TensorList inputs,
                                                        const RunOptions& options) {
  const os::FlushSubnormals flush;
  const absl::Cleanup clear = [this] {
    context_.EndKernel();
    context_.arrays().clear();
    executor_.Clear();
    arena_.Clear();
    budget_.Reset();
  };
  for (size_t i = 0; i < inputs.size(); ++i) executor_.Feed(i, inputs[i]);
  SKIFF_RETURN_IF_ERROR(executor_.Run(options));
  return executor_.TakeResults();
}

}  // namespace skiff
