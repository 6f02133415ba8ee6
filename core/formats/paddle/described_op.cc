#include "core/formats/paddle/described_op.h"

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "core/base/text.h"
#include "core/formats/paddle/import_op.h"
#include "core/formats/paddle/importer.h"
#include "core/graph/make_node.h"
#include "core/ops/attribute_checker.h"

namespace skiff {
namespace {

// Where releases read a spelling differently, it means what it does in the last that wrote it.
StoredProgram EmptyProgram() {
  StoredProgram program;
  program.format = Format::kPdmodel;
  program.paddle_version = 2'006'000;
  return program;
}

bool HasCapitalSlot(const StoredOp& stored) {
  const auto is_capital = [](const StoredSlot& slot) {
    return !slot.name.empty() && absl::ascii_isupper(slot.name[0]);
  };
  return std::ranges::any_of(stored.inputs, is_capital) ||
         std::ranges::any_of(stored.outputs, is_capital);
}

template <class Spec>
absl::Status Unknown(std::string_view kind, std::string_view name, absl::Span<const Spec> specs) {
  Strings names;
  for (const Spec& spec : specs) names.push_back(Quoted(spec.name));
  return InvalidArgument("unknown ", kind, " ", Quoted(name),
                         names.empty() ? "; it has none" : "; expected " + Alternatives(names));
}

absl::Status CheckCount(std::string_view kind, const OperandSpec& operand, size_t count) {
  if (operand.list || count <= 1) return absl::OkStatus();
  return InvalidArgument(kind, " '", operand.name, "' takes one variable, not ", count);
}

}  // namespace

DescribedOp::DescribedOp(StoredOp stored) : stored_(std::move(stored)) {
  for (const StoredSlot& slot : stored_.inputs) {
    reads_.insert(reads_.end(), slot.variables.begin(), slot.variables.end());
  }
  std::ranges::sort(reads_);
  reads_.erase(std::ranges::unique(reads_).begin(), reads_.end());
}

absl::StatusOr<DescribedOp> DescribedOp::Check(StoredOp stored) {
  const OpSpec* named = FindOp(stored.type);
  if (named != nullptr && named->internal) named = nullptr;
  const bool is_spelled =
      std::ranges::any_of(FindSpellings(Format::kPdmodel, stored.type),
                          [](const SpelledOp& spelled) { return !spelled.op->internal; });
  if (named == nullptr && !is_spelled) return NotFound("there is no op ", Quoted(stored.type));

  DescribedOp described(std::move(stored));
  described.op_ = named;
  described.is_canonical_ = named != nullptr && !(is_spelled && HasCapitalSlot(described.stored_));
  const absl::Status status =
      described.is_canonical_ ? described.CheckCanonical() : described.CheckSpelled();
  if (!status.ok()) return InvalidArgument(described.stored_.type, ": ", status.message());
  return described;
}

absl::Status DescribedOp::CheckCanonical() {
  const OpSpec& op = *op_;
  arguments_.resize(op.inputs.size() + op.attrs.size());
  for (const auto& [name, value] : stored_.attrs) {
    if (IndexOf(op.attrs, name) == kAbsent) return Unknown("attribute", name, op.attrs);
    arguments_[ArgumentIndex(op, name)] = value;
  }
  for (const StoredSlot& slot : stored_.inputs) {
    const int index = ArgumentIndex(op, slot.name);
    if (index == kAbsent) return Unknown("input", slot.name, op.inputs);
    if (slot.variables.empty()) continue;
    if (!IsNone(arguments_[index])) return InvalidArgument(Quoted(slot.name), " is given twice");
    ValueList& positions = arguments_[index].emplace<ValueList>();
    for (const std::string& variable : slot.variables) {
      positions.push_back(
          static_cast<ValueId>(std::ranges::lower_bound(reads_, variable) - reads_.begin()));
    }
  }
  auto argument = arguments_.begin();
  for (const OperandSpec& input : op.inputs) {
    const int64_t count = LengthOf(*argument++).value_or(0);
    if (count == 0 && !input.optional)
      return InvalidArgument("input '", input.name, "' is missing");
    SKIFF_RETURN_IF_ERROR(CheckCount("input", input, count));
  }
  for (const AttrSpec& attr : op.attrs) {
    SKIFF_ASSIGN_OR_RETURN(*argument, CheckAttribute(attr, *argument));
    ++argument;
  }
  writes_.resize(op.outputs.size());
  for (const StoredSlot& slot : stored_.outputs) {
    const int index = IndexOf(op.outputs, slot.name);
    if (index == kAbsent) return Unknown("output", slot.name, op.outputs);
    writes_[index] = slot.variables;
  }
  return CheckWrites(op.outputs[0].name);
}

absl::Status DescribedOp::CheckSpelled() {
  const StoredProgram program = EmptyProgram();
  const std::optional<SpellingMatch> match = MatchOp(program, stored_);
  if (!match || match->spelled.op->internal) {
    return InvalidArgument("no op of that name takes these inputs and attributes");
  }
  op_ = match->spelled.op;
  SKIFF_ASSIGN_OR_RETURN(arguments_, OutlineArguments(program, stored_, match->spelled, reads_));
  for (const auto names : OutputVariables(stored_, match->spelled)) {
    writes_.emplace_back(names.begin(), names.end());
  }
  return CheckWrites(match->spelled.spelling->bindings.last(writes_.size())[0].from[0]);
}

absl::Status DescribedOp::CheckWrites(std::string_view first_slot) const {
  bool is_unnamed = std::ranges::count(reads_, "") > 0;
  for (size_t i = 0; i < writes_.size(); ++i) {
    SKIFF_RETURN_IF_ERROR(CheckCount("output", op_->outputs[i], writes_[i].size()));
    is_unnamed |= std::ranges::count(writes_[i], "") > 0;
  }
  if (is_unnamed) return InvalidArgument("a variable needs a name");
  const auto is_empty = [](const Strings& names) { return names.empty(); };
  if (op_->side_effects || !std::ranges::all_of(writes_, is_empty)) return absl::OkStatus();
  return InvalidArgument("output '", first_slot, "' is missing");
}

absl::StatusOr<Graph> DescribedOp::ToGraph(std::vector<TensorInfo> inputs) const {
  StoredProgram program = EmptyProgram();
  for (size_t i = 0; i < inputs.size(); ++i) {
    program.inputs.push_back({std::move(inputs[i]), reads_[i]});
  }
  if (!is_canonical_) {
    program.body.ops.push_back(stored_);
    for (const Strings& names : writes_) {
      for (const std::string& name : names) program.outputs.push_back({{name, {}, {}}, name});
    }
  }
  SKIFF_ASSIGN_OR_RETURN(Graph graph, Import(program, {}));
  if (is_canonical_) SKIFF_RETURN_IF_ERROR(WithContext(AppendCanonical(graph), stored_.type));
  for (Node& node : graph.nodes) node.origin = {stored_.type};
  return graph;
}

// As in a model, the results share the LoD of the first input that has one.
absl::Status DescribedOp::AppendCanonical(Graph& graph) const {
  std::vector<const Port*> ports;
  for (size_t i = 0; i < graph.inputs.size(); i += 1 + graph.inputs[i].lod_level) {
    ports.push_back(&graph.inputs[i]);
  }
  absl::Span<const Port> lod;
  Arguments arguments = arguments_;
  for (Argument& argument : arguments) {
    auto* ids = std::get_if<ValueList>(&argument);
    for (size_t i = 0; ids != nullptr && i < ids->size(); ++i) {
      const Port* port = ports[(*ids)[i]];
      (*ids)[i] = port->value;
      if (lod.empty()) lod = {port + 1, static_cast<size_t>(port->lod_level)};
    }
  }

  // The names count the members of a list, where its length may depend on a tensor.
  Shape counts;
  for (const Strings& names : writes_)
    counts.push_back(names.empty() ? kAbsent : std::ssize(names));
  SKIFF_ASSIGN_OR_RETURN(const Results results,
                         AppendNode(graph, *op_, std::move(arguments), {}, counts));
  for (size_t i = 0; i < writes_.size(); ++i) {
    for (size_t j = 0; j < writes_[i].size(); ++j) {
      graph.outputs.push_back({writes_[i][j], {}, results[i][j], static_cast<int>(lod.size())});
      graph.outputs.insert(graph.outputs.end(), lod.begin(), lod.end());
    }
  }
  return absl::OkStatus();
}

}  // namespace skiff
