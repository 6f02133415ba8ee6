#include "core/compile/plan.h"

#include <algorithm>
#include <deque>
#include <string>
#include <utility>

#include "core/base/status.h"
#include "core/compile/bind_kernel.h"
#include "core/compile/constant_pool.h"
#include "core/compile/optimise.h"
#include "core/device/gpu.h"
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

ValueList PackedInputs(const Node& node) {
  ValueList weights;
  for (size_t i = 0; i < node.op->inputs.size(); ++i) {
    if (!node.op->inputs[i].packed) continue;
    weights.insert(weights.end(), node.input(i).begin(), node.input(i).end());
  }
  return weights;
}

// All that the packing of a node's weights depends on.
std::string PackingKey(const Graph& graph, const Node& node) {
  std::string key(node.op->name);
  for (size_t i = 0; i < node.op->inputs.size(); ++i) {
    if (!node.op->inputs[i].packed) continue;
    key += '|';
    for (const ValueId id : node.input(i)) key += IdentityOf(*graph.constant(id));
  }
  for (const Argument& attr : node.attrs()) absl::StrAppend(&key, "|", ToString(attr));
  return key;
}

absl::Status RunPassesOnAll(std::vector<Graph>& graphs, bool optimize) {
  ConstantPool pool;
  for (Graph& graph : graphs) {
    SKIFF_RETURN_IF_ERROR(RunPasses(graph, optimize));
    if (graphs.size() > 1) pool.Share(graph);
  }
  return absl::OkStatus();
}

}  // namespace

// Binds every program before it prepares any weight. Each weight can then be prepared for all its
// readers at once and its original freed, so loading never holds two of all.
class Program::Binder {
 public:
  explicit Binder(Gpu* gpu) : gpu_(gpu) {}

  // The program is not ready, and must live, until PrepareWeights has returned.
  absl::StatusOr<std::unique_ptr<const Program>> Bind(Graph lowered, bool is_body,
                                                      const std::vector<bool>& data_inputs) {
    std::unique_ptr<Program> program(new Program(std::move(lowered), is_body));
    Draft& draft = drafts_.emplace_back(Draft{*program, program->graph_.CountUses()});
    Placement placement(program->graph_, data_inputs);
    for (size_t position = 0; position < program->bindings_.size(); ++position) {
      const Reader reader{&draft, &program->graph_.nodes[position], &program->bindings_[position]};
      const absl::Status status = BindNode(reader, placement);
      if (!status.ok()) return WithContext(status, reader.node->origin.ToString());
    }
    return program;
  }

  absl::Status PrepareWeights() {
    // In the order in which they lie, so that each packed weight takes the room of those before it.
    std::ranges::stable_sort(packings_, {}, [](const std::vector<Reader>& readers) {
      const ValueList ids = PackedInputs(*readers[0].node);
      return ids.empty() ? nullptr : readers[0].draft->program.graph_.constant(ids[0])->bytes();
    });
    for (const std::vector<Reader>& readers : packings_) {
      const absl::Status status = Pack(readers);
      if (!status.ok()) return WithContext(status, readers[0].node->origin.ToString());
    }
    for (const std::vector<Constant>& uses : uploads_) SKIFF_RETURN_IF_ERROR(Upload(uses));
    return absl::OkStatus();
  }

 private:
  struct Draft {
    Program& program;
    // How many readers each constant's original still has.
    std::vector<int> use_counts;
  };
  struct Reader {
    Draft* draft;
    Node* node;
    Binding* binding;
  };
  struct Constant {
    Draft* draft;
    ValueId id;
  };

  absl::Status BindNode(const Reader& reader, Placement& placement) {
    const Graph& graph = reader.draft->program.graph_;
    Node& node = *reader.node;
    Binding& binding = *reader.binding;
    for (Graph& body : std::exchange(node.bodies, {})) {
      const std::vector<bool> data_inputs =
          placement.DataAmong(node.input(1 + binding.bodies.size()));
      SKIFF_ASSIGN_OR_RETURN(auto bound, Bind(std::move(body), /*is_body=*/true, data_inputs));
      binding.bodies.push_back(std::move(bound));
    }
    if (gpu_ != nullptr) binding.cuda_kernel = placement.Place(node);
    if (binding.cuda_kernel != nullptr) {
      NoteUploads(*reader.draft, node);
      return absl::OkStatus();
    }
    if (node.op->view_of != kAbsent || node.is_control_flow()) return absl::OkStatus();
    SKIFF_ASSIGN_OR_RETURN(binding.kernel, BindCpuKernel(graph, node));
    const auto is_constant = [&](ValueId id) { return graph.constant(id) != nullptr; };
    if (binding.kernel.packs() && !node.HasTensorAttrs() &&
        std::ranges::all_of(PackedInputs(node), is_constant)) {
      packings_.Add(PackingKey(graph, node), reader);
    }
    return absl::OkStatus();
  }

  void NoteUploads(Draft& draft, const Node& node) {
    for (size_t i = 0; i < node.op->inputs.size(); ++i) {
      if (node.op->inputs[i].use != Use::kValues) continue;
      for (const ValueId id : node.input(i)) {
        const DenseTensor* constant = draft.program.graph_.constant(id);
        if (constant != nullptr) uploads_.Add(IdentityOf(*constant), {&draft, id});
      }
    }
  }

  static absl::Status Pack(const std::vector<Reader>& readers) {
    const Graph& graph = readers[0].draft->program.graph_;
    CallFrame frame;
    SKIFF_RETURN_IF_ERROR(frame.Bind(graph, *readers[0].node, [&](ValueId id) -> TensorView {
      if (const DenseTensor* constant = graph.constant(id)) return *constant;
      return {graph.values[id].dtype, {}, nullptr};
    }));
    SKIFF_ASSIGN_OR_RETURN(const std::shared_ptr<const PackedWeights> packed,
                           readers[0].binding->kernel.Pack(frame.call()));
    if (packed == nullptr) return absl::OkStatus();
    for (const Reader& reader : readers) {
      reader.binding->packed = packed;
      for (const ValueId id : PackedInputs(*reader.node)) ForgetOneUse({reader.draft, id});
    }
    return absl::OkStatus();
  }

  absl::Status Upload(const std::vector<Constant>& uses) const {
    SKIFF_ASSIGN_OR_RETURN(const DenseTensor copy,
                           gpu_->Upload(*uses[0].draft->program.graph_.constant(uses[0].id)));
    for (const Constant& use : uses) {
      use.draft->program.constants_on_gpu_.try_emplace(use.id, copy);
      ForgetOneUse(use);
    }
    return absl::OkStatus();
  }

  static void ForgetOneUse(Constant constant) {
    if (--constant.draft->use_counts[constant.id] > 0) return;
    DenseTensor& original = *constant.draft->program.graph_.values[constant.id].constant;
    original = DenseTensor(original.dtype(), original.shape(), nullptr, nullptr);
  }

  Gpu* gpu_;
  std::deque<Draft> drafts_;
  Groups<Reader> packings_;
  Groups<Constant> uploads_;
};

absl::StatusOr<std::vector<std::unique_ptr<const Program>>> Program::CompileAll(
    std::vector<Graph> graphs, bool optimize, Gpu* gpu) {
  SKIFF_RETURN_IF_ERROR(RunPassesOnAll(graphs, optimize));
  Binder binder(gpu);
  std::vector<std::unique_ptr<const Program>> programs;
  for (Graph& graph : graphs) {
    const std::vector<bool> data_inputs(graph.inputs.size(), true);
    SKIFF_ASSIGN_OR_RETURN(auto program,
                           binder.Bind(std::move(graph), /*is_body=*/false, data_inputs));
    programs.push_back(std::move(program));
  }
  SKIFF_RETURN_IF_ERROR(binder.PrepareWeights());
  return programs;
}

}  // namespace skiff
