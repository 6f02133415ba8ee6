#ifndef SKIFF_CORE_RUNTIME_PARALLEL_PARALLEL_ENGINE_H_
#define SKIFF_CORE_RUNTIME_PARALLEL_PARALLEL_ENGINE_H_

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <queue>
#include <stop_token>
#include <vector>

#include "core/device/team.h"
#include "core/runtime/executor.h"
#include "core/runtime/parallel/schedule.h"

namespace skiff {

// Runs the strands of a schedule on a team of threads, each as soon as those before it have ended.
// It serves one run at a time.
class ParallelEngine {
 public:
  // `shared` holds the inputs, the results, and the values that pass between strands. `context`
  // gives the number of threads, which are of `pool`, the budget and the tensor arrays.
  ParallelEngine(const Program& program, const Schedule& schedule, Executor& shared,
                 ThreadPool& pool, CpuContext& context);
  ~ParallelEngine();

  // Fails as soon as any strand does, with that strand's error.
  absl::Status Run(const RunOptions& options);
  // To follow each run, once `shared` has been cleared.
  void EndRun();

 private:
  struct Lane;

  void Start();
  void Work(int member, const RunOptions& options);
  absl::Status RunStrand(const Strand& strand, Lane& lane, const RunOptions& options);
  // Ends a strand, if one is given, and takes the first that is ready, if there is one.
  const Strand* Advance(const Strand* ended, Lane& lane, const RunOptions& options);
  void Abort(absl::Status cause);

  const Program& program_;
  const Schedule& schedule_;
  Executor& shared_;
  ThreadPool& pool_;
  CpuContext& context_;
  BlockPool blocks_;
  Team team_;
  // By member of the team, and made on first use.
  std::vector<std::unique_ptr<Lane>> lanes_;

  // Stops the ops of the other strands, once one has failed.
  std::stop_source abort_;
  std::atomic<bool> has_ready_ = false;
  std::atomic<bool> is_over_ = false;

  // Guards the rest, and the run's profile.
  std::mutex mutex_;
  // The earliest first, so that values live about as long as in the sequential engine.
  std::priority_queue<int, std::vector<int>, std::greater<>> ready_;
  // Counted down from those of the schedule.
  std::vector<int> predecessors_;
  std::vector<int> readers_;
  size_t unfinished_ = 0;
  absl::Status status_;
};

}  // namespace skiff

#endif  // SKIFF_CORE_RUNTIME_PARALLEL_PARALLEL_ENGINE_H_
