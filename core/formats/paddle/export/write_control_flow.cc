#include "core/formats/paddle/export/write_control_flow.h"

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "core/base/status.h"
#include "generated/args/array.h"
#include "generated/args/logic.h"
#include "generated/args/math.h"
#include "generated/args/shape.h"

namespace skiff {
namespace {

using Kind = WrittenVariable::Kind;

class ControlFlowWriter {
 public:
  ControlFlowWriter(Draft& draft, const Node& node, const std::vector<Graph>& bodies,
                    BodyWriter write_body)
      : draft_(draft),
        node_(node),
        bodies_(bodies),
        write_body_(write_body),
        results_(node.outputs[0]) {}

  absl::StatusOr<ValueList> Write() {
    SKIFF_ASSIGN_OR_RETURN(const ValueId condition, As(DataType::kBool, node_.input(0)[0]));
    SKIFF_RETURN_IF_ERROR(node_.op == &kIfOp ? WriteBranches(condition)
                          : is_pir()         ? WritePirLoop(condition)
                                             : WritePdmodelLoop(condition));
    return results_;
  }

 private:
  bool is_pir() const { return draft_.format() == Format::kPir; }
  Value& value(ValueId id) const { return draft_.graph().values[id]; }
  ValueId next_id() const { return static_cast<ValueId>(draft_.graph().values.size()); }

  absl::StatusOr<ValueId> As(DataType dtype, ValueId id) {
    return value(id).dtype == dtype ? draft_.VariableOf(id)
                                    : draft_.Compute(kCastOp, {ValueList{id}, dtype});
  }

  absl::Status WriteBranches(ValueId condition) {
    const ValueId first_inner = next_id();
    std::array<ValueList, 2> given;
    std::vector<WrittenBlock> blocks(2);
    for (size_t i = 0; i < 2; ++i) {
      SKIFF_ASSIGN_OR_RETURN(blocks[i], draft_.Block([&]() -> absl::Status {
        SKIFF_ASSIGN_OR_RETURN(given[i], write_body_(bodies_[i], node_.input(1 + i)));
        return absl::OkStatus();
      }));
    }
    for (size_t j = 0; j < results_.size(); ++j) {
      const Value& yes = value(given[0][j]);
      const Value& no = value(given[1][j]);
      const int rank = yes.is_undefined                         ? no.rank
                       : no.is_undefined || no.rank == yes.rank ? yes.rank
                                                                : kUnknownRank;
      if (value(results_[j]).rank == kUnknownRank) value(results_[j]).rank = rank;
      if (draft_.kind(given[0][j]) == Kind::kArray || draft_.kind(given[1][j]) == Kind::kArray) {
        draft_.SetKind(results_[j], Kind::kArray);
      }
    }
    for (size_t i = 0; i < 2; ++i) SKIFF_RETURN_IF_ERROR(Yield(given[i], blocks[i]));
    if (!is_pir()) return WriteSelection(condition, std::move(blocks), first_inner);
    draft_.Append({"if", {{"", {condition}}}, OneEach(results_), {}, std::move(blocks)});
    return absl::OkStatus();
  }

  // Ends a branch with a variable of its own for each result.
  absl::Status Yield(const ValueList& given, WrittenBlock& block) {
    SKIFF_ASSIGN_OR_RETURN(WrittenBlock end, draft_.Block([&]() -> absl::Status {
      for (size_t j = 0; j < given.size(); ++j) {
        SKIFF_ASSIGN_OR_RETURN(block.results.emplace_back(), Fitted(given[j], results_[j]));
      }
      return absl::OkStatus();
    }));
    std::ranges::move(end.ops, std::back_inserter(block.ops));
    return absl::OkStatus();
  }

  // A copy of `id` that can stand where `like` does, even if it is a placeholder.
  absl::StatusOr<ValueId> Fitted(ValueId id, ValueId like) {
    if (draft_.kind(like) == Kind::kArray && draft_.kind(id) != Kind::kArray) {
      return draft_.Compute(kCreateArrayOp, {value(like).dtype});
    }
    if (is_pir() && draft_.kind(id) == Kind::kArray) return id;
    SKIFF_ASSIGN_OR_RETURN(const ValueId copy, WriteCopy(draft_, id));
    value(copy).rank = value(like).rank;
    value(copy).declared_shape = value(like).declared_shape;
    return copy;
  }

  // A .pdmodel runs each branch under its own condition, and then picks each result.
  absl::Status WriteSelection(ValueId condition, std::vector<WrittenBlock> blocks,
                              ValueId first_inner) {
    SKIFF_ASSIGN_OR_RETURN(const ValueId opposite,
                           draft_.Compute(kLogicalNotOp, {ValueList{condition}}));
    const std::array<ValueList, 2> given = {blocks[0].results, blocks[1].results};
    for (size_t i = 0; i < 2; ++i) {
      auto [read, written] = OuterVariables(blocks[i], first_inner);
      written.insert(written.end(), given[i].begin(), given[i].end());
      WrittenOp op{"conditional_block",
                   {{"Cond", {i == 0 ? condition : opposite}}, {"Input", read}},
                   {{"Out", written}, {"Scope", {AddScopes()}}},
                   {{"is_scalar_condition", StoredType::kBoolean, true}}};
      op.blocks.push_back(std::move(blocks[i]));
      draft_.Append(std::move(op));
    }
    SKIFF_ASSIGN_OR_RETURN(const ValueId mask, As(DataType::kInt32, condition));
    for (size_t j = 0; j < results_.size(); ++j) {
      draft_.Append({"select_input",
                     {{"X", {given[1][j], given[0][j]}}, {"Mask", {mask}}},
                     {{"Out", {results_[j]}}}});
    }
    return absl::OkStatus();
  }

  // The loop's arguments, with `carried` in the place of the first.
  ValueList ArgumentsWith(const ValueList& carried) const {
    ValueList arguments = node_.input(1);
    std::ranges::copy(carried, arguments.begin());
    return arguments;
  }

  absl::StatusOr<ValueList> InitialValues() {
    ValueList initial;
    for (size_t j = 0; j < results_.size(); ++j) {
      const ValueId argument = node_.input(1)[j];
      if (draft_.kind(argument) == Kind::kArray) draft_.SetKind(results_[j], Kind::kArray);
      SKIFF_ASSIGN_OR_RETURN(initial.emplace_back(), Fitted(argument, results_[j]));
    }
    return initial;
  }

  absl::Status WritePirLoop(ValueId condition) {
    SKIFF_ASSIGN_OR_RETURN(ValueList operands, InitialValues());
    operands.insert(operands.begin(), condition);
    ValueList carried;
    for (const ValueId result : results_) {
      carried.push_back(
          draft_.AddVariable(value(result).dtype, value(result).rank, draft_.kind(result)));
      value(carried.back()).declared_shape = value(result).declared_shape;
    }
    ValueList yielded;
    SKIFF_ASSIGN_OR_RETURN(WrittenBlock block, draft_.Block([&]() -> absl::Status {
      SKIFF_ASSIGN_OR_RETURN(const ValueList next, write_body_(bodies_[0], ArgumentsWith(carried)));
      SKIFF_ASSIGN_OR_RETURN(yielded.emplace_back(), As(DataType::kBool, next[0]));
      for (size_t j = 0; j < results_.size(); ++j) {
        SKIFF_ASSIGN_OR_RETURN(yielded.emplace_back(), Fitted(next[1 + j], results_[j]));
      }
      return absl::OkStatus();
    }));
    block.arguments = carried;
    block.results = yielded;
    WrittenOp op{"while", OneEach(operands), OneEach(results_)};
    op.blocks.push_back(std::move(block));
    draft_.Append(std::move(op));
    return absl::OkStatus();
  }

  // The body overwrites the condition and the carried variables, which are then the results.
  absl::Status WritePdmodelLoop(ValueId first_condition) {
    SKIFF_ASSIGN_OR_RETURN(const ValueId condition, WriteCopy(draft_, first_condition));
    SKIFF_ASSIGN_OR_RETURN(results_, InitialValues());
    const ValueId first_inner = next_id();
    SKIFF_ASSIGN_OR_RETURN(WrittenBlock block, draft_.Block([&]() -> absl::Status {
      SKIFF_ASSIGN_OR_RETURN(ValueList next, write_body_(bodies_[0], ArgumentsWith(results_)));
      SKIFF_ASSIGN_OR_RETURN(next[0], As(DataType::kBool, next[0]));
      ValueList targets = results_;
      targets.insert(targets.begin(), condition);
      return Overwrite(targets, next);
    }));
    auto [read, written] = OuterVariables(block, first_inner);
    WrittenOp op{"while",
                 {{"Condition", {condition}}, {"X", read}},
                 {{"Out", written}, {"StepScopes", {AddScopes()}}},
                 {{"is_test", StoredType::kBoolean, true}}};
    op.blocks.push_back(std::move(block));
    draft_.Append(std::move(op));
    return absl::OkStatus();
  }

  // All at once, so that variables may trade values.
  absl::Status Overwrite(const ValueList& targets, ValueList sources) {
    for (size_t j = 0; j < targets.size(); ++j) {
      if (sources[j] == targets[j] || std::ranges::count(targets, sources[j]) == 0) continue;
      SKIFF_ASSIGN_OR_RETURN(sources[j], WriteCopy(draft_, sources[j]));
    }
    for (size_t j = 0; j < targets.size(); ++j) {
      if (sources[j] == targets[j]) continue;
      if (draft_.kind(sources[j]) == Kind::kArray && draft_.kind(targets[j]) != Kind::kArray) {
        return Unimplemented("it makes a tensor array of a variable that was none before");
      }
      SKIFF_RETURN_IF_ERROR(WriteCopy(draft_, sources[j]).status());
      draft_.last_op().outputs[0].variables = {targets[j]};
    }
    return absl::OkStatus();
  }

  // The variables from outside a block that it uses, and those of them that it writes.
  static std::pair<ValueList, ValueList> OuterVariables(const WrittenBlock& block,
                                                        ValueId first_inner) {
    std::set<ValueId> inner;
    std::set<ValueId> used;
    std::set<ValueId> written;
    for (const WrittenOp& op : block.ops) {
      for (const WrittenSlot& slot : op.outputs) {
        for (const ValueId id : slot.variables) (id < first_inner ? written : inner).insert(id);
      }
      for (const WrittenSlot& slot : op.inputs)
        used.insert(slot.variables.begin(), slot.variables.end());
    }
    std::erase_if(used, [&](ValueId id) { return inner.contains(id); });
    used.insert(written.begin(), written.end());
    return {{used.begin(), used.end()}, {written.begin(), written.end()}};
  }

  static std::vector<WrittenSlot> OneEach(const ValueList& ids) {
    std::vector<WrittenSlot> slots;
    for (const ValueId id : ids) slots.push_back({"", {id}});
    return slots;
  }

  ValueId AddScopes() { return draft_.AddVariable({}, kUnknownRank, Kind::kScopes); }

  Draft& draft_;
  const Node& node_;
  const std::vector<Graph>& bodies_;
  BodyWriter write_body_;
  ValueList results_;
};

}  // namespace

absl::StatusOr<ValueList> WriteControlFlow(Draft& draft, const Node& node,
                                           const std::vector<Graph>& bodies,
                                           BodyWriter write_body) {
  return ControlFlowWriter(draft, node, bodies, write_body).Write();
}

absl::StatusOr<ValueId> WriteCopy(Draft& draft, ValueId id) {
  return draft.Compute(kAssignOp, {ValueList{id}});
}

}  // namespace skiff
