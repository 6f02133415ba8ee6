#include "core/runtime/session.h"

#include <utility>

#include "core/base/os.h"
#include "core/base/text.h"

namespace skiff {

absl::StatusOr<std::unique_ptr<Session>> Session::Create(Graph graph, const LoadOptions& options) {
  if (options.threads < 0) return InvalidArgument("threads is ", options.threads, ", below 0");
  SKIFF_ASSIGN_OR_RETURN(Device * device, DevicePool::Get(options.device));
  SKIFF_ASSIGN_OR_RETURN(Program program, Program::Compile(std::move(graph), options.optimize));
  return std::unique_ptr<Session>(new Session(std::move(program), *device, options));
}

Session::Session(Program program, Device& device, const LoadOptions& options)
    : program_(std::move(program)),
      device_(device),
      threads_(options.threads > 0 ? options.threads : ThreadPool::kMaxThreads),
      memory_limit_(os::PhysicalMemoryBytes()) {}

absl::StatusOr<std::vector<DenseTensor>> Session::Run(TensorList inputs,
                                                      const RunOptions& options) const {
  SKIFF_RETURN_IF_ERROR(CheckInputs(inputs));
  std::unique_ptr<Workspace> workspace = Borrow();
  auto results = workspace->Run(inputs, options);
  const std::scoped_lock lock(mutex_);
  idle_.push_back(std::move(workspace));
  return results;
}

absl::Status Session::CheckInputs(TensorList inputs) const {
  for (size_t i = 0; i < inputs.size(); ++i) {
    const Port& port = graph().inputs[i];
    const Value& wanted = graph().values[port.value];
    const TensorView& given = inputs[i];
    if (given.dtype() != wanted.dtype) {
      return InvalidArgument("input ", Quoted(port.name), " has dtype ", given.dtype(),
                             ", but the model takes ", wanted.dtype);
    }
    if (wanted.rank != kUnknownRank && given.rank() != wanted.rank) {
      return InvalidArgument("input ", Quoted(port.name), " has rank ", given.rank(), ", shape ",
                             ToString(given.shape()), ", but the model takes rank ", wanted.rank,
                             ", shape ", ToString(IntList(port.shape)));
    }
  }
  return absl::OkStatus();
}

std::unique_ptr<Workspace> Session::Borrow() const {
  if (const std::scoped_lock lock(mutex_); !idle_.empty()) {
    // The most recent is the likeliest to be in cache, and to be large enough.
    std::unique_ptr<Workspace> workspace = std::move(idle_.back());
    idle_.pop_back();
    return workspace;
  }
  return std::make_unique<Workspace>(program_, device_, threads_, memory_limit_);
}

}  // namespace skiff
