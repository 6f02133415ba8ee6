#include "core/runtime/session.h"

#include <algorithm>
#include <utility>

#include "core/base/os.h"
#include "core/base/text.h"
#include "core/ops/registry.h"

namespace skiff {
namespace {

// Files are all that a built-in op can reach outside its graph. An added one may reach anything.
absl::Status CheckTouchesNoFile(const Graph& graph) {
  for (const Node& node : graph.nodes) {
    if (!node.has_side_effects) continue;
    for (const Graph& body : node.bodies) {
      SKIFF_RETURN_IF_ERROR(WithContext(CheckTouchesNoFile(body), node.origin.ToString()));
    }
    if (!node.bodies.empty() || (IsBuiltIn(*node.op) && node.op->family != "files")) continue;
    return InvalidArgument(
        node.origin.ToString(),
        " can read or write files; if you trust the model, load it with allow_file_access");
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::shared_ptr<const Session>> Session::Create(Graph graph,
                                                               const LoadOptions& options,
                                                               Processor processor) {
  std::vector<Graph> graphs;
  graphs.push_back(std::move(graph));
  SKIFF_ASSIGN_OR_RETURN(auto sessions, CreateAll(std::move(graphs), options, processor));
  return std::move(sessions[0]);
}

absl::StatusOr<std::vector<std::shared_ptr<const Session>>> Session::CreateAll(
    std::vector<Graph> graphs, const LoadOptions& options, Processor processor) {
  if (options.threads < 0) return InvalidArgument("threads is ", options.threads, ", below 0");
  if (options.memory_limit < 0)
    return InvalidArgument("the memory limit is ", options.memory_limit, ", below 0");
  for (const Graph& graph : graphs) {
    if (!options.allow_file_access) SKIFF_RETURN_IF_ERROR(CheckTouchesNoFile(graph));
  }
  SKIFF_ASSIGN_OR_RETURN(const Backend* backend, BackendAt(options.device));
  const Target target{backend, options.precision};
  SKIFF_ASSIGN_OR_RETURN(auto plans, Compile(std::move(graphs), {target, options.optimize}));
  std::vector<std::shared_ptr<const Session>> sessions;
  for (std::unique_ptr<const Plan>& plan : plans) {
    sessions.emplace_back(new Session(std::move(plan), target, processor, options));
    if (options.log) sessions.back()->Describe(options);
  }
  return sessions;
}

Session::Session(std::unique_ptr<const Plan> plan, const Target& target, Processor processor,
                 const LoadOptions& options)
    : plan_(std::move(plan)),
      device_(target.backend->device()),
      is_optimised_(options.optimize),
      settings_{
          .target = target,
          .processor = processor,
          .threads = std::min(options.threads > 0 ? options.threads : ThreadPool::kMaxThreads,
                              processor.pool->threads()),
          .host_memory_limit =
              options.memory_limit > 0 ? options.memory_limit : os::UsableMemoryBytes(),
          .device_memory_limit = options.memory_limit > 0 ? options.memory_limit : kMaxElements} {
  if (options.engine == Engine::kParallel && target.is_host() && settings_.threads > 1) {
    schedule_ = Schedule::Of(*plan_);
    if (schedule_) settings_.schedule = &*schedule_;
  }
}

void Session::Describe(const LoadOptions& options) const {
  if (options.threads > settings_.threads) {
    options.log(LogLevel::kWarning,
                absl::StrCat(options.threads, " threads were asked for, but the process may use ",
                             Counted(settings_.threads, "core")));
  }
  const Target& target = settings_.target;
  options.log(
      LogLevel::kInfo,
      absl::StrCat(
          "the model runs as ", Counted(std::ssize(graph().nodes), "op"), " on ",
          options.device.ToString(),
          target.is_host() ? "" : absl::StrCat(" (", target.backend->instruction_set(), ")"),
          ", with ", HostBackend().instruction_set(), " and up to ",
          Counted(settings_.threads, "thread"),
          schedule_ ? ", in " + Counted(std::ssize(schedule_->strands), "strand")
          : options.engine == Engine::kParallel ? ", one op at a time"
                                                : ""));
}

absl::Status Session::CheckInputs(TensorList inputs) const {
  for (size_t i = 0; i < inputs.size(); ++i) {
    const absl::Status status = CheckInput(i, inputs[i].dtype(), inputs[i].rank());
    if (!status.ok()) return InvalidArgument(status.message(), "; it got ", inputs[i].Describe());
  }
  return absl::OkStatus();
}

absl::StatusOr<std::vector<DenseTensor>> Session::RunEach(absl::Span<const RunInputs> runs,
                                                          const RunOptions& options) const {
  for (const RunInputs& inputs : runs) SKIFF_RETURN_IF_ERROR(CheckInputs(inputs.tensors));
  SKIFF_ASSIGN_OR_RETURN(std::unique_ptr<Workspace> workspace, Borrow());
  auto results = workspace->Run(runs, options);
  const std::scoped_lock lock(mutex_);
  idle_.push_back(std::move(workspace));
  return results;
}

// With a tighter limit than its caller's, a model needs a queue that keeps to that.
absl::StatusOr<const Plan*> Session::PlanOn(const DeviceQueue& queue, TensorList inputs) const {
  SKIFF_RETURN_IF_ERROR(CheckInputs(inputs));
  const bool suits =
      queue.device() == device_ && queue.memory_limit() <= settings_.device_memory_limit;
  return suits ? plan_.get() : nullptr;
}

absl::StatusOr<std::vector<DenseTensor>> Session::Call(TensorList inputs,
                                                       const RunOptions& options) const {
  RunOptions to_host = options;
  to_host.output_device = {};
  return Run(inputs, to_host);
}

absl::Status Session::CheckInput(size_t position, DataType dtype, int rank) const {
  const Port& port = graph().inputs[position];
  const Value& wanted = graph().values[port.value];
  if (dtype != wanted.dtype) {
    return InvalidArgument("input ", Quoted(port.name), " has dtype ", dtype,
                           ", but the model takes ", wanted.dtype);
  }
  if (rank != kUnknownRank && wanted.rank != kUnknownRank && rank != wanted.rank) {
    return InvalidArgument("input ", Quoted(port.name), " has rank ", rank,
                           ", but the model takes rank ", wanted.rank, ", with shape ",
                           ToString(IntList(port.shape)));
  }
  return absl::OkStatus();
}

void Session::ReleaseIdleMemory() const {
  for (const Node& node : graph().nodes) {
    if (node.callee != nullptr) node.callee->ReleaseIdleMemory();
  }
  std::vector<std::unique_ptr<Workspace>> released;  // Freed after the lock is.
  settings_.target.backend->ReleaseIdleMemory();
  const std::scoped_lock lock(mutex_);
  released.swap(idle_);
}

absl::StatusOr<std::unique_ptr<Workspace>> Session::Borrow() const {
  if (const std::scoped_lock lock(mutex_); !idle_.empty()) {
    // The most recent is the likeliest to be in cache, and to be large enough.
    std::unique_ptr<Workspace> workspace = std::move(idle_.back());
    idle_.pop_back();
    return workspace;
  }
  return Workspace::Create(*plan_, settings_);
}

}  // namespace skiff
