#include "core/runtime/parallel/parallel_engine.h"

#include <algorithm>
#include <iterator>
#include <utility>

namespace skiff {

// What one thread runs strands with. Values that never leave a strand stay in its own arena, and so
// in its own cache, and need no lock.
struct alignas(kCacheLine) ParallelEngine::Lane {
  explicit Lane(const ParallelEngine& engine)
      : context(engine.pool_, engine.context_.threads(), engine.context_.budget()),
        arena(context.budget()),
        executor(engine.program_, engine.schedule_.plan, context, engine.shared_.planner(), arena,
                 /*cuda=*/nullptr) {}

  CpuContext context;
  Arena arena;
  Executor executor;
  std::vector<OpTime> profile;
};

ParallelEngine::ParallelEngine(const Program& program, const Schedule& schedule, Executor& shared,
                               ThreadPool& pool, CpuContext& context)
    : program_(program),
      schedule_(schedule),
      shared_(shared),
      pool_(pool),
      context_(context),
      blocks_(context.budget()),
      team_(pool, context.threads()),
      lanes_(context.threads()) {}

ParallelEngine::~ParallelEngine() = default;

absl::Status ParallelEngine::Run(const RunOptions& options) {
  Start();
  const std::stop_callback pass_on(options.stop_token, [this] { abort_.request_stop(); });
  team_.Run([&](int member) {
    try {
      Work(member, options);
    } catch (...) {
      Abort(absl::AbortedError("a strand threw an exception"));
      throw;
    }
  });
  return status_;
}

void ParallelEngine::EndRun() {
  for (std::unique_ptr<Lane>& lane : lanes_) {
    // A strand that was cut short has left its values there.
    if (unfinished_ > 0) lane = nullptr;
    if (lane != nullptr) lane->arena.Clear();
  }
  blocks_.EndRun();
}

void ParallelEngine::Start() {
  if (abort_.stop_requested()) abort_ = {};
  status_ = absl::OkStatus();
  readers_ = schedule_.readers;
  unfinished_ = schedule_.strands.size();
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
  const RunOptions own = {.stop_token = abort_.get_token(),
                          .deadline = options.deadline,
                          .profile = options.profile != nullptr ? &lane.profile : nullptr};
  const Strand* strand = nullptr;
  do {
    strand = Advance(strand, lane, options);
    if (strand == nullptr) {
      team_.HelpUntil(member, [this] { return has_ready_ || is_over_; });
    } else if (absl::Status status = RunStrand(*strand, lane, own); !status.ok()) {
      Abort(std::move(status));
    }
  } while (!is_over_);
}

absl::Status ParallelEngine::RunStrand(const Strand& strand, Lane& lane,
                                       const RunOptions& options) {
  if (strand.uses_arrays) lane.context.arrays().swap(context_.arrays());
  absl::Status status = lane.executor.RunStrand(strand, shared_, blocks_, options);
  if (strand.uses_arrays) lane.context.arrays().swap(context_.arrays());
  return status;
}

const Strand* ParallelEngine::Advance(const Strand* ended, Lane& lane, const RunOptions& options) {
  // The lock is held for less time than it takes to sleep.
  std::unique_lock lock(mutex_, std::try_to_lock);
  if (!lock && !SpinUntil([&] { return lock.try_lock(); })) lock.lock();
  if (ended != nullptr) {
    for (const ValueId id : ended->imports) {
      if (--readers_[id] == 0) shared_.Release(id);
    }
    for (const int successor : ended->successors) {
      if (--predecessors_[successor] == 0) ready_.push(successor);
    }
    if (options.profile != nullptr) {
      std::ranges::move(lane.profile, std::back_inserter(*options.profile));
      lane.profile.clear();
    }
    if (--unfinished_ == 0) is_over_ = true;
  }
  const Strand* next = nullptr;
  if (!ready_.empty()) {
    next = &schedule_.strands[ready_.top()];
    ready_.pop();
  }
  const bool was_ready = has_ready_.exchange(!ready_.empty());
  const bool is_news = unfinished_ == 0 || (!was_ready && !ready_.empty());
  lock.unlock();
  if (is_news) team_.Announce();
  return next;
}

void ParallelEngine::Abort(absl::Status cause) {
  {
    const std::scoped_lock lock(mutex_);
    status_.Update(std::move(cause));
  }
  abort_.request_stop();
  is_over_ = true;
  team_.Announce();
}

}  // namespace skiff
