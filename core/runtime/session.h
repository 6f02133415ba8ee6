#ifndef SKIFF_CORE_RUNTIME_SESSION_H_
#define SKIFF_CORE_RUNTIME_SESSION_H_

#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "core/compile/compile.h"
#include "core/runtime/workspace.h"

namespace skiff {

// A plan, with a pool of workspaces: as many as have ever been busy at once.
// Thread-safe.
class Session : public Callee {
 public:
  static absl::StatusOr<std::shared_ptr<const Session>> Create(
      Graph graph, const LoadOptions& options, Processor processor = Processor::Host());
  // A session for each function of a model. They hold one copy of the weights that the graphs
  // share, and of whatever is derived from those alike.
  static absl::StatusOr<std::vector<std::shared_ptr<const Session>>> CreateAll(
      std::vector<Graph> graphs, const LoadOptions& options,
      Processor processor = Processor::Host());

  const Plan& plan() const { return *plan_; }
  const Graph& graph() const { return plan_->graph; }
  // What the plan was compiled with.
  CompileOptions compile_options() const { return {settings_.target, is_optimised_}; }
  Place device() const { return device_; }

  // Checks each input's dtype and rank. Sizes are left to the ops: declared ones are only hints.
  // Entries are added to any profile. The rest is as in Workspace::Run.
  absl::StatusOr<std::vector<DenseTensor>> RunEach(absl::Span<const RunInputs> runs,
                                                   const RunOptions& options) const;
  absl::StatusOr<std::vector<DenseTensor>> Run(TensorList inputs, const RunOptions& options) const {
    return RunEach({{inputs}}, options);
  }

  absl::StatusOr<const Plan*> PlanOn(const DeviceQueue& queue, TensorList inputs) const override;
  absl::StatusOr<std::vector<DenseTensor>> Call(TensorList inputs,
                                                const RunOptions& options) const override;

  // Fails unless input `position` can be of this dtype and rank. The rank may be unknown.
  absl::Status CheckInput(size_t position, DataType dtype, int rank) const;

  void ReleaseIdleMemory() const override;

 private:
  Session(std::unique_ptr<const Plan> plan, const Target& target, Processor processor,
          const LoadOptions& options);

  absl::Status CheckInputs(TensorList inputs) const;
  void Describe(const LoadOptions& options) const;
  absl::StatusOr<std::unique_ptr<Workspace>> Borrow() const;

  std::unique_ptr<const Plan> plan_;
  Place device_;
  bool is_optimised_;
  std::optional<Schedule> schedule_;
  Workspace::Settings settings_;

  mutable std::mutex mutex_;
  mutable std::vector<std::unique_ptr<Workspace>> idle_;
};

}  // namespace skiff

#endif  // SKIFF_CORE_RUNTIME_SESSION_H_
