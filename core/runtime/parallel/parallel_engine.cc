#include "core/runtime/parallel/parallel_engine.h"

#include <algorithm>
#include <iterator>
#include <utility>

namespace skiff {
namespace {

// The position of a failure that stops every step.
constexpr int kBeforeAllSteps = -1;

}  // namespace

// What one thread runs strands with. Values that never leave a strand stay in its own arena, and so
// in its own cache, and need no lock.
struct alignas(kCacheLine) ParallelEngine::Lane {
  explicit Lane(ParallelEngine& engine)
      : context(engine.pool_, engine.context_.threads(), engine.context_.budget()),
        arena(context.budget()),
        executor(engine.plan_, engine.schedule_.lifetimes,
                 {.host = context, .arena = arena, .blocks = &engine.blocks_}, engine.planner_) {}

  CpuContext context;
  Arena arena;
  Executor executor;
  std::vector<OpTime> profile;
};

ParallelEngine::ParallelEngine(const Plan& plan, const Schedule& schedule, Values& shared,
                               ThreadPool& pool, TilePlanner planner)
    : plan_(plan),
      schedule_(schedule),
      shared_(shared),
      pool_(pool),
      planner_(planner),
      context_(shared.resources().host),
      blocks_(context_.budget()),
      team_(pool, context_.threads()),
      lanes_(context_.threads()),
      tasks_(context_.threads()) {}

ParallelEngine::~ParallelEngine() = default;

absl::Status ParallelEngine::Run(const RunOptions& options) {
  Start();
  {
    const std::stop_callback pass_on(options.stop_token, [this] {
      Fail(kBeforeAllSteps, absl::CancelledError("the run was cancelled"));
    });
    team_.Run([&](int member) {
      try {
        Work(member, options);
      } catch (...) {
        Fail(kBeforeAllSteps, absl::AbortedError("a strand threw an exception"));
        is_over_ = true;
        team_.Announce();
        throw;
      }
    });
  }
  return status_;
}

void ParallelEngine::EndRun() {
  for (std::unique_ptr<Lane>& lane : lanes_) {
    // An exception may have left values there.
    if (!status_.ok()) lane = nullptr;
    if (lane != nullptr) lane->arena.Clear();
  }
  blocks_.EndRun();
}

void ParallelEngine::Start() {
  status_ = absl::OkStatus();
  first_failure_ = static_cast<int>(plan_.steps.size());
  for (Task& task : tasks_) task.strand = nullptr;
  running_ = 0;
  readers_ = schedule_.readers;
  predecessors_.clear();
  while (!ready_.empty()) ready_.pop();
  for (int index = 0; const Strand& strand : schedule_.strands) {
    predecessors_.push_back(strand.predecessors);
    if (strand.predecessors == 0) ready_.push(index);
    ++index;
  }
  has_ready_ = true;
  is_over_ = false;
}

void ParallelEngine::Work(int member, const RunOptions& options) {
  if (is_over_) return;
  if (lanes_[member] == nullptr) lanes_[member] = std::make_unique<Lane>(*this);
  Lane& lane = *lanes_[member];
  const Task& task = tasks_[member];
  bool succeeded = false;
  do {
    Advance(member, succeeded, options);
    if (task.strand == nullptr) {
      team_.HelpUntil(member, [this] { return has_ready_ || is_over_; });
      continue;
    }
    if (task.strand->uses_arrays) lane.context.arrays().swap(context_.arrays());
    succeeded = RunStrand(*task.strand, lane,
                          {.stop_token = task.stop.get_token(),
                           .deadline = options.deadline,
                           .profile = options.profile != nullptr ? &lane.profile : nullptr});
    if (task.strand->uses_arrays) lane.context.arrays().swap(context_.arrays());
    if (!succeeded) {
      lane.context.EndKernel();
      lane.executor.Clear();
    }
  } while (!is_over_);
}

bool ParallelEngine::RunStrand(const Strand& strand, Lane& lane, const RunOptions& options) {
  Values& own = lane.executor.values();
  for (const ValueId id : strand.imports) own[id] = shared_[id];
  for (const int position : strand.positions) {
    if (position > first_failure_) return false;
    if (absl::Status status = lane.executor.RunStep(position, options); !status.ok()) {
      Fail(position, std::move(status));
      return false;
    }
  }
  for (const ValueId id : strand.imports) own.Release(own[id]);
  for (const ValueId id : strand.exports) {
    absl::StatusOr<Slot> exported = own.Export(id);
    if (!exported.ok()) {
      Fail(strand.positions.back(), exported.status());
      return false;
    }
    shared_[id] = *std::move(exported);
  }
  return true;
}

void ParallelEngine::Advance(int member, bool succeeded, const RunOptions& options) {
  // The lock is held for less time than it takes to sleep.
  std::unique_lock lock(mutex_, std::try_to_lock);
  if (!lock && !SpinUntil([&] { return lock.try_lock(); })) lock.lock();
  Task& task = tasks_[member];
  if (const Strand* ended = std::exchange(task.strand, nullptr)) {
    --running_;
    for (const ValueId id : ended->imports) {
      if (--readers_[id] == 0) shared_.Release(shared_[id]);
    }
    for (const int successor : ended->successors) {
      if (succeeded && --predecessors_[successor] == 0) ready_.push(successor);
    }
    std::vector<OpTime>& entries = lanes_[member]->profile;
    if (options.profile != nullptr)
      std::ranges::move(entries, std::back_inserter(*options.profile));
    entries.clear();
  }
  for (; task.strand == nullptr && !ready_.empty(); ready_.pop()) {
    const Strand& strand = schedule_.strands[ready_.top()];
    if (strand.positions.front() > first_failure_) continue;
    task.strand = &strand;
    if (task.stop.stop_requested()) task.stop = {};
    ++running_;
  }
  if (running_ == 0) is_over_ = true;
  const bool was_ready = has_ready_.exchange(!ready_.empty());
  const bool is_news = running_ == 0 || (!was_ready && !ready_.empty());
  lock.unlock();
  if (is_news) team_.Announce();
}

// A loop or a call, which may never end, always starts its strand. So a strand that has started
// before the failure need only look at `first_failure_` between its steps.
void ParallelEngine::Fail(int position, absl::Status cause) {
  const std::scoped_lock lock(mutex_);
  if (position >= first_failure_) return;
  first_failure_ = position;
  status_ = std::move(cause);
  for (Task& task : tasks_) {
    if (task.strand != nullptr && task.strand->positions.front() > position)
      task.stop.request_stop();
  }
}

}  // namespace skiff
