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
  // `shared` holds the inputs, the results, and the values that pass between strands. Its resources
  // give the number of threads, which are of `pool`, the budget and the tensor arrays.
  ParallelEngine(const Plan& plan, const Schedule& schedule, Values& shared, ThreadPool& pool,
                 TilePlanner planner);
  ~ParallelEngine();

  // When a step fails, the later steps stop and the earlier ones go on. So the error is that of the
  // first step in the plan to fail, however the threads were timed.
  absl::Status Run(const RunOptions& options);
  // To follow each run, once `shared` has been released.
  void EndRun();

 private:
  struct Lane;

  // What a member of the team is running, and the means to stop it.
  struct Task {
    const Strand* strand = nullptr;
    std::stop_source stop;
  };

  void Start();
  void Work(int member, const RunOptions& options);
  // Returns whether the strand ran to its end.
  bool RunStrand(const Strand& strand, Lane& lane, const RunOptions& options);
  // Ends the member's task, if it has one, and gives it the first strand that is ready, or none.
  void Advance(int member, bool succeeded, const RunOptions& options);
  // Notes that a step has failed, and stops the strands that start after it.
  void Fail(int position, absl::Status cause);

  const Plan& plan_;
  const Schedule& schedule_;
  Values& shared_;
  ThreadPool& pool_;
  TilePlanner planner_;
  CpuContext& context_;
  BlockPool blocks_;
  Team team_;
  // By member of the team, and made on first use.
  std::vector<std::unique_ptr<Lane>> lanes_;

  // The position of the first step that has failed so far, or one past them all.
  std::atomic<int> first_failure_ = 0;
  std::atomic<bool> has_ready_ = false;
  std::atomic<bool> is_over_ = false;

  // Guards the rest, and the run's profile.
  std::mutex mutex_;
  // By member of the team.
  std::vector<Task> tasks_;
  int running_ = 0;
  // The earliest first, so that values live about as long as in the sequential engine.
  std::priority_queue<int, std::vector<int>, std::greater<>> ready_;
  // Counted down from those of the schedule.
  std::vector<int> predecessors_;
  std::vector<int> readers_;
  absl::Status status_;
};

}  // namespace skiff

#endif  // SKIFF_CORE_RUNTIME_PARALLEL_PARALLEL_ENGINE_H_
