#include "core/compile/plan.h"

#include <algorithm>
#include <deque>
#include <string>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "core/base/status.h"
#include "core/graph/call_frame.h"

namespace skiff {
namespace {

// Items gathered by key, in the order in which the keys first came.
template <class Item>
class Groups {
 public:
  void Add(const std::string& key, Item item) {
    const auto [entry, is_new] = positions_.try_emplace(key, groups_.size());
    (is_new ? groups_.emplace_back() : groups_[entry->second]).push_back(item);
  }

  auto begin() { return groups_.begin(); }
  auto end() { return groups_.end(); }

 private:
  absl::flat_hash_map<std::string, size_t> positions_;
  std::vector<std::vector<Item>> groups_;
};

std::string IdentityOf(const TensorView& constant) {
  return absl::StrCat(constant.Describe(), "@", absl::Hex(constant.bytes()), ";");
}

// All that the packing of a node's weights depends on.
std::string PackingKey(const Graph& graph, const Node& node) {
  std::string key = absl::StrCat(node.op->name, "@", node.device.ToString());
  for (size_t i = 0; i < node.op->inputs.size(); ++i) {
    if (!node.op->inputs[i].packed) continue;
    key += '|';
    for (const ValueId id : node.input(i)) key += IdentityOf(*graph.constant(id));
  }
  for (const Argument& attr : node.attrs()) absl::StrAppend(&key, "|", ToString(attr));
  return key;
}

Step::Action ActionOf(const Node& node, const Kernel* kernel, const Target& target) {
  using enum Step::Action;
  if (node.op == &kIfOp) return kBranch;
  if (node.op == &kWhileOp) return kLoop;
  if (node.op == &kCallOp) return kCall;
  if (node.op == &kUploadOp) return kUpload;
  if (node.op == &kDownloadOp) return kDownload;
  if (kernel == nullptr) return kView;
  if (node.device != Place()) return kRunOnDevice;
  if (node.op->data_dependent_shape) return kRunAndAdopt;
  return kernel->has_regions() && target.is_host() ? kRunOrTile : kRunOnHost;
}

bool NeedsKernel(const Node& node) {
  return node.op->view_of == kAbsent && !node.is_control_flow() && node.op != &kUploadOp &&
         node.op != &kDownloadOp;
}

// Binds every plan before it prepares any weight. Each weight can then be prepared for all its
// readers at once and its original freed, so loading never holds two of all.
class Planner {
 public:
  explicit Planner(const Target& target) : target_(target) {}

  // The plan is not ready, and must live, until PrepareWeights has returned.
  absl::StatusOr<std::unique_ptr<const Plan>> Bind(Graph graph, bool is_body) {
    std::unique_ptr<Plan> plan(new Plan{std::move(graph)});
    plan->steps.resize(plan->graph.nodes.size());
    Draft& draft = drafts_.emplace_back(Draft{plan->graph, plan->graph.CountUses()});
    for (size_t position = 0; position < plan->steps.size(); ++position) {
      const Reader reader{&draft, &plan->graph.nodes[position], &plan->steps[position]};
      const absl::Status status = BindNode(reader);
      if (!status.ok()) return WithContext(status, reader.node->origin.ToString());
    }
    plan->lifetimes = Lifetimes(plan->graph, is_body);
    return plan;
  }

  absl::Status PrepareWeights() {
    // Weights are packed in the order of their addresses, so that each takes the room of those
    // before it.
    std::ranges::stable_sort(packings_, {}, [](const std::vector<Reader>& readers) {
      const ValueList ids = PackedInputs(*readers[0].node);
      return ids.empty() ? nullptr : readers[0].draft->graph.constant(ids[0])->bytes();
    });
    for (const std::vector<Reader>& readers : packings_) {
      const absl::Status status = Pack(readers);
      if (!status.ok()) return WithContext(status, readers[0].node->origin.ToString());
    }
    for (const Reader& reader : on_device_) NoteUploads(reader);
    for (const std::vector<Upload>& uploads : uploads_) SKIFF_RETURN_IF_ERROR(Run(uploads));
    return absl::OkStatus();
  }

 private:
  struct Draft {
    // Frees a constant's elements once the last of its readers has a packed or uploaded form.
    void ForgetOneUse(ValueId id) {
      if (--use_counts[id] == 0) graph.values[id].constant = WithoutElements(*graph.constant(id));
    }

    Graph& graph;
    std::vector<int> use_counts;
  };
  struct Reader {
    Draft* draft;
    Node* node;
    Step* step;
  };
  // A constant, and the one that is to hold its elements on the device.
  struct Upload {
    Draft* draft;
    ValueId original;
    ValueId copy;
  };

  static DenseTensor WithoutElements(const TensorView& tensor) {
    return {tensor.dtype(), tensor.shape(), nullptr, nullptr};
  }

  absl::Status BindNode(const Reader& reader) {
    const Graph& graph = reader.draft->graph;
    Node& node = *reader.node;
    Step& step = *reader.step;
    for (Graph& body : std::exchange(node.bodies, {})) {
      SKIFF_ASSIGN_OR_RETURN(step.bodies.emplace_back(), Bind(std::move(body), /*is_body=*/true));
    }
    if (NeedsKernel(node)) {
      SKIFF_ASSIGN_OR_RETURN(step.kernel,
                             BindKernel(node.device == Place() ? Target() : target_, graph, node));
    }
    step.action = ActionOf(node, step.kernel.get(), target_);

    if (step.action == Step::Action::kRunOnDevice) on_device_.push_back(reader);
    if (step.kernel != nullptr && step.kernel->packs() && !node.HasTensorAttrs() &&
        HasConstantWeights(graph, node)) {
      packings_.Add(PackingKey(graph, node), reader);
    }
    return absl::OkStatus();
  }

  void NoteUploads(const Reader& reader) {
    Draft& draft = *reader.draft;
    Node& node = *reader.node;
    for (size_t i = 0; i < node.op->inputs.size(); ++i) {
      const OperandSpec& input = node.op->inputs[i];
      if (input.use != Use::kValues || (input.packed && reader.step->packed != nullptr)) continue;
      for (ValueId& id : std::get<ValueList>(node.arguments[i])) {
        const DenseTensor* constant = draft.graph.constant(id);
        if (constant == nullptr) continue;
        const ValueId copy = draft.graph.AddConstant(WithoutElements(*constant));
        uploads_.Add(IdentityOf(*constant), {&draft, std::exchange(id, copy), copy});
      }
    }
  }

  static absl::Status Pack(const std::vector<Reader>& readers) {
    const Graph& graph = readers[0].draft->graph;
    CallFrame frame;
    SKIFF_RETURN_IF_ERROR(frame.Bind(graph, *readers[0].node, [&](ValueId id) -> TensorView {
      if (const DenseTensor* constant = graph.constant(id)) return *constant;
      return {graph.values[id].dtype, {}, nullptr};
    }));
    SKIFF_ASSIGN_OR_RETURN(const std::shared_ptr<const PackedWeights> packed,
                           readers[0].step->kernel->Pack(frame.call()));
    if (packed == nullptr) return absl::OkStatus();
    for (const Reader& reader : readers) {
      reader.step->packed = packed;
      for (const ValueId id : PackedInputs(*reader.node)) reader.draft->ForgetOneUse(id);
    }
    return absl::OkStatus();
  }

  absl::Status Run(const std::vector<Upload>& uploads) const {
    const DenseTensor& elements = *uploads[0].draft->graph.constant(uploads[0].original);
    SKIFF_ASSIGN_OR_RETURN(const DenseTensor on_device, target_.backend->Upload(elements));
    for (const auto& [draft, original, copy] : uploads) {
      draft->graph.values[copy].constant = on_device;
      draft->ForgetOneUse(original);
    }
    return absl::OkStatus();
  }

  const Target& target_;
  std::deque<Draft> drafts_;
  Groups<Reader> packings_;
  std::vector<Reader> on_device_;
  Groups<Upload> uploads_;
};

}  // namespace

absl::StatusOr<std::vector<std::unique_ptr<const Plan>>> MakePlans(std::vector<Graph> graphs,
                                                                   const Target& target) {
  Planner planner(target);
  std::vector<std::unique_ptr<const Plan>> plans;
  for (Graph& graph : graphs) {
    SKIFF_ASSIGN_OR_RETURN(plans.emplace_back(), planner.Bind(std::move(graph), /*is_body=*/false));
  }
  SKIFF_RETURN_IF_ERROR(planner.PrepareWeights());
  return plans;
}

}  // namespace skiff
