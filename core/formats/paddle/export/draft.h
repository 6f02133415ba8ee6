#ifndef SKIFF_CORE_FORMATS_PADDLE_EXPORT_DRAFT_H_
#define SKIFF_CORE_FORMATS_PADDLE_EXPORT_DRAFT_H_

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/functional/function_ref.h"
#include "core/formats/common/constant_folder.h"
#include "core/formats/paddle/export/weight_table.h"
#include "core/formats/paddle/export/written_program.h"
#include "core/graph/graph.h"

namespace skiff {

// A program that is being written, op by op. Its values are those of one graph without nodes, and
// each is a variable of the program, or else a constant that becomes one when an op reads it.
//
// Whatever the format cannot express is kUnimplemented.
class Draft {
 public:
  Draft(Format format, WeightTable& weights, ConstantFolder fold)
      : format_(format), weights_(weights), fold_(fold) {}

  Format format() const { return format_; }
  Graph& graph() { return graph_; }

  // Writes an op in a spelling of the format, or else the ops that stand in for it. An op that only
  // works out a few numbers gives constants instead, so that they can become attributes.
  absl::StatusOr<Results> Emit(const OpSpec& op, Arguments arguments, IntList counts = {});
  // The same for an op with one result, which is always a variable.
  absl::StatusOr<ValueId> Compute(const OpSpec& op, Arguments arguments);
  // Appends an op as it is.
  void Append(WrittenOp op) { ops().push_back(std::move(op)); }
  WrittenOp& last_op() { return ops().back(); }

  // The block of the ops that `fill` writes.
  absl::StatusOr<WrittenBlock> Block(absl::FunctionRef<absl::Status()> fill);

  // A variable that holds the value here and now.
  absl::StatusOr<ValueId> VariableOf(ValueId id);
  absl::StatusOr<ValueList> VariablesOf(const ValueList& ids);
  ValueId AddVariable(DataType dtype, int rank, WrittenVariable::Kind kind = {});
  WrittenVariable::Kind kind(ValueId id) const;
  void SetKind(ValueId id, WrittenVariable::Kind kind) { kinds_[id] = kind; }

  // Paddle's tensors carry their LoD with them, so offsets, and what internal ops make of them, are
  // in no variable.
  void MarkAsLod(ValueId id) { lods_.insert(id); }
  bool IsLod(ValueId id) const { return lods_.contains(id); }
  // For an output that the chosen spelling does not have. It cannot be read.
  void MarkAsLacking(ValueId id) { lacking_.insert(id); }

  // A program with these ops, their variables and the weights, but no inputs or outputs yet.
  WrittenProgram Finish();

 private:
  std::vector<WrittenOp>& ops() { return blocks_.back().ops; }

  bool Fold(const Node& node);
  absl::StatusOr<Results> Write(const Node& node);
  absl::StatusOr<Results> StandIn(const Node& node);
  // Takes back the ops that `write` wrote, if it fails.
  absl::StatusOr<Results> Attempt(absl::FunctionRef<absl::StatusOr<Results>()> write);

  absl::StatusOr<ValueId> WriteLiteral(const DenseTensor& tensor);
  absl::StatusOr<ValueId> DeclareWeight(const Value& value);

  Format format_;
  WeightTable& weights_;
  ConstantFolder fold_;
  Graph graph_;
  // The open blocks, the innermost last.
  std::deque<WrittenBlock> blocks_{1};
  // Widens the float16 weights, before all else.
  std::vector<WrittenOp> prologue_;
  ValueList declared_weights_;
  // The variable that holds each weight in its own dtype, by constant and by name.
  absl::flat_hash_map<ValueId, ValueId> weight_of_constant_;
  absl::flat_hash_map<std::string, ValueId> weight_named_;
  absl::flat_hash_map<ValueId, WrittenVariable::Kind> kinds_;
  absl::flat_hash_set<ValueId> lods_;
  absl::flat_hash_set<ValueId> lacking_;
  // The ops whose stand-ins are being written, which may call them in a simpler form.
  absl::flat_hash_set<const OpSpec*> standing_in_;
};

}  // namespace skiff

#endif  // SKIFF_CORE_FORMATS_PADDLE_EXPORT_DRAFT_H_
