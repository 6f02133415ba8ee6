#include "core/runtime/workspace.h"

#include "absl/cleanup/cleanup.h"
#include "core/base/os.h"

namespace skiff {

Workspace::Workspace(const Settings& settings)
    : budget_(settings.memory_limit),
      context_(*settings.processor.pool, settings.threads, budget_),
      arena_(budget_) {}

absl::StatusOr<std::unique_ptr<Workspace>> Workspace::Create(const Program& program,
                                                             const Settings& settings) {
  std::unique_ptr<Workspace> made(new Workspace(settings));
  if (settings.gpu != nullptr) {
    SKIFF_ASSIGN_OR_RETURN(Gpu::StreamLoan stream, settings.gpu->BorrowStream());
    made->cuda_ = std::make_unique<CudaContext>(*settings.gpu, std::move(stream),
                                                settings.gpu_memory_limit, settings.allow_tf32);
  }
  const PipelinePlanner planner{settings.processor.cache_bytes, settings.threads};
  made->executor_.emplace(program, program.plan(), made->context_, planner, made->arena_,
                          made->cuda_.get());
  if (settings.schedule != nullptr) {
    made->parallel_ = std::make_unique<ParallelEngine>(
        program, *settings.schedule, *made->executor_, *settings.processor.pool, made->context_);
  }
  return made;
}

absl::StatusOr<std::vector<DenseTensor>> Workspace::Run(TensorList inputs, OnGpu on_gpu,
                                                        const RunOptions& options) {
  const os::FlushSubnormals flush;
  if (parallel_ != nullptr) {
    const size_t entries = options.profile != nullptr ? options.profile->size() : 0;
    if (auto results = RunWith(Engine::kParallel, inputs, on_gpu, options); results.ok()) {
      return results;
    }
    // Which op failed first was a matter of timing, and one op at a time may fit in the memory that
    // several did not. A run that was stopped stops again before its first op.
    if (options.profile != nullptr) options.profile->resize(entries);
  }
  return RunWith(Engine::kSequential, inputs, on_gpu, options);
}

absl::StatusOr<std::vector<DenseTensor>> Workspace::RunWith(Engine engine, TensorList inputs,
                                                            OnGpu on_gpu,
                                                            const RunOptions& options) {
  const absl::Cleanup clear = [this, engine] {
    // After a failure, queued work may still be reading the caller's tensors.
    if (cuda_ != nullptr) cuda_->Wait().IgnoreError();
    context_.EndKernel();
    context_.arrays().clear();
    executor_->Clear();
    if (engine == Engine::kParallel) parallel_->EndRun();
    arena_.Clear();
    budget_.Reset();
    if (cuda_ != nullptr) cuda_->budget().Reset();
  };
  for (size_t i = 0; i < inputs.size(); ++i) {
    !on_gpu.empty() && on_gpu[i] ? executor_->FeedOnGpu(i, inputs[i])
                                 : executor_->Feed(i, inputs[i]);
  }
  SKIFF_RETURN_IF_ERROR(engine == Engine::kParallel ? parallel_->Run(options)
                                                    : executor_->Run(options));
  return cuda_ != nullptr && options.output_device == cuda_->gpu().place()
             ? executor_->TakeResultsOnGpu()
             : executor_->TakeResults(options);
}

}  // namespace skiff
