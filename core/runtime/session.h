#ifndef SKIFF_CORE_RUNTIME_SESSION_H_
#define SKIFF_CORE_RUNTIME_SESSION_H_

#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "core/runtime/workspace.h"

namespace skiff {

// A program on a device, with a pool of workspaces: as many as have ever been busy at once.
// Thread-safe.
class Session {
 public:
  static absl::StatusOr<std::shared_ptr<const Session>> Create(
      Graph graph, const LoadOptions& options, Processor processor = Processor::Host());
  // A session for each function of a model. They hold one copy of the weights that the graphs
  // share, and of whatever is derived from those alike.
  static absl::StatusOr<std::vector<std::shared_ptr<const Session>>> CreateAll(
      std::vector<Graph> graphs, const LoadOptions& options,
      Processor processor = Processor::Host());

  const Program& program() const { return *program_; }
  const Graph& graph() const { return program_->graph(); }

  // Null for the CPU.
  Gpu* gpu() const { return settings_.gpu; }

  // Checks each input's dtype and rank. Sizes are left to the ops: declared ones are only hints.
  // Entries are added to any profile.
  absl::StatusOr<std::vector<DenseTensor>> Run(TensorList inputs, const RunOptions& options,
                                               OnGpu on_gpu = {}) const;

  // Fails unless input `position` can be of this dtype and rank. The rank may be unknown.
  absl::Status CheckInput(size_t position, DataType dtype, int rank) const;

  void ReleaseIdleWorkspaces() const;

 private:
  Session(std::unique_ptr<const Program> program, Processor processor, Gpu* gpu,
          const LoadOptions& options);

  void Describe(const LoadOptions& options) const;
  absl::StatusOr<std::unique_ptr<Workspace>> Borrow() const;

  std::unique_ptr<const Program> program_;
  std::optional<Schedule> schedule_;
  Workspace::Settings settings_;

  mutable std::mutex mutex_;
  mutable std::vector<std::unique_ptr<Workspace>> idle_;
};

}  // namespace skiff

#endif  // SKIFF_CORE_RUNTIME_SESSION_H_
