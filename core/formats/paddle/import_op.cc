#include "core/formats/paddle/import_op.h"

#include <algorithm>
#include <utility>

#include "core/base/text.h"
#include "core/formats/paddle/spelling.h"
#include "core/graph/graph_environment.h"
#include "core/graph/make_node.h"
#include "core/ops/attribute_checker.h"
#include "generated/args/shape.h"

namespace skiff {
namespace {

// The names that a spelling's expressions see: the stored op's slots and attributes.
class StoredEnvironment : public GraphEnvironment {
 public:
  StoredEnvironment(OpEmitter emit, SpelledView view, Variables& variables)
      : GraphEnvironment(variables.graph(), std::move(emit)), view_(view), variables_(variables) {}

  absl::StatusOr<Argument> Lookup(std::string_view name) override {
    if (name == "it") return it_;
    if (auto defined = GraphEnvironment::Lookup(name); defined.ok()) return defined;
    const Strings* slot = view_.Input(name);
    if (slot == nullptr) return view_.Attribute(name);
    return variables_.Read(*slot);
  }

  absl::StatusOr<Argument> Call(std::string_view function,
                                std::vector<CallOperand> operands) override {
    if (SpelledView::Answers(function)) return view_.Call(function, operands);
    if (function == "value_before") {
      const Strings* slot = view_.Output(AsText(operands[0].value).value_or(""));
      if (slot == nullptr) return Argument();
      return variables_.Read(*slot);
    }
    if (function == "every_lod" || function == "lod_owners")
      return LodOfList(function, operands[0].value);
    if (function != "lod" && function != "outer_lod") {
      return GraphEnvironment::Call(function, std::move(operands));
    }
    const auto* ids = std::get_if<ValueList>(&operands[0].value);
    ValueList levels =
        ids == nullptr || ids->empty() ? ValueList() : variables_.LodOf(ids->front());
    if (function == "outer_lod" && !levels.empty()) levels.pop_back();
    return levels;
  }

  absl::StatusOr<Argument> Resolve(const BindingSpec& binding) {
    it_ = {};
    for (const std::string_view name : binding.from) {
      SKIFF_ASSIGN_OR_RETURN(Argument found, Lookup(name));
      if (!IsNone(found)) it_ = std::move(found);
      if (IsTruthy(it_) || AsNumber(it_)) break;
    }
    if (IsNone(it_) && !binding.default_value.empty()) {
      SKIFF_ASSIGN_OR_RETURN(it_, EvaluateConstant(binding.default_value));
    }
    return binding.value.empty() ? it_ : Evaluate(binding.value, *this);
  }

 private:
  Argument LodOfList(std::string_view function, const Argument& list) const {
    ValueList levels;
    Ints owners;
    const auto* ids = std::get_if<ValueList>(&list);
    for (int64_t i = 0; ids != nullptr && i < std::ssize(*ids); ++i) {
      for (const ValueId level : variables_.LodOf((*ids)[i])) {
        levels.push_back(level);
        owners.push_back(i);
      }
    }
    return function == "lod_owners" ? Argument(std::move(owners)) : Argument(std::move(levels));
  }

  SpelledView view_;
  Variables& variables_;
  Argument it_;
};

// The same before there are tensors: whatever asks about one fails.
class OutlineEnvironment : public StoredEnvironment {
 public:
  OutlineEnvironment(SpelledView view, Variables& variables)
      : StoredEnvironment(nullptr, view, variables), view_(view) {}

  absl::StatusOr<Argument> Call(std::string_view function,
                                std::vector<CallOperand> operands) override {
    if (SpelledView::Answers(function)) return view_.Call(function, operands);
    if (function == "len") return StoredEnvironment::Call(function, std::move(operands));
    return Unimplemented(function, " needs tensors");
  }

 private:
  SpelledView view_;
};

// .pdmodel files number their dtypes, with -1 for none.
absl::Status DecodeDataTypes(const OpSpec& op, Arguments& arguments) {
  for (size_t i = 0; i < op.attrs.size(); ++i) {
    Argument& attr = arguments[op.inputs.size() + i];
    const auto* code = std::get_if<int64_t>(&attr);
    if (op.attrs[i].kind != AttrKind::kDataType || code == nullptr) continue;
    if (*code == -1) {
      attr = {};
    } else {
      SKIFF_ASSIGN_OR_RETURN(attr, DataTypeFromPaddleCode(*code));
    }
  }
  return absl::OkStatus();
}

class OpImporter {
 public:
  OpImporter(const StoredProgram& program, const StoredOp& stored, const SpellingMatch& match,
             const Origin& origin, Variables& variables)
      : program_(program),
        stored_(stored),
        match_(match),
        op_(*match.spelled.op),
        spelling_(*match.spelled.spelling),
        origin_(origin),
        variables_(variables),
        written_(OutputVariables(stored, match.spelled)),
        environment_(std::bind_front(&OpImporter::Emit, this), {program, stored, spelling_},
                     variables) {
    environment_.SpeakFor(op_);
  }

  absl::Status Import() {
    SKIFF_RETURN_IF_ERROR(SpelledView(program_, stored_, spelling_).CheckAllIsKnown());
    Arguments arguments(op_.inputs.size() + op_.attrs.size());
    for (size_t i = 0; i < arguments.size(); ++i) {
      SKIFF_ASSIGN_OR_RETURN(arguments[i], environment_.Resolve(spelling_.bindings[i]));
    }
    SKIFF_RETURN_IF_ERROR(DecodeDataTypes(op_, arguments));
    Shape counts;
    for (size_t i = 0; i < written_.size(); ++i) {
      // No variables stand for offsets.
      counts.push_back(op_.outputs[i].name == spelling_.lod ? kAbsent : std::ssize(written_[i]));
    }
    const ValueList first_lod = FirstLod(arguments);
    Ints owners;
    const auto append = [&](const OpSpec& op, Arguments given) {
      Graph& graph = variables_.graph();
      auto made = AppendNode(graph, op, std::move(given), origin_, &op == &op_ ? counts : Shape());
      if (made.ok() && &op == &op_) owners = LodOwners(graph.nodes.back());
      return made;
    };
    SKIFF_ASSIGN_OR_RETURN(const Results results,
                           variables_.widener().Emit(op_, std::move(arguments), append));
    SKIFF_ASSIGN_OR_RETURN(const ValueList lod,
                           spelling_.lod.empty() ? first_lod : SpelledLod(results));
    return Write(results, lod, owners);
  }

 private:
  absl::StatusOr<Results> Emit(const OpSpec& op, Arguments arguments) {
    SKIFF_RETURN_IF_ERROR(DecodeDataTypes(op, arguments));
    const ValueList lod = FirstLod(arguments);
    const auto append = [&](const OpSpec& made, Arguments given) {
      return AppendNode(variables_.graph(), made, std::move(given), origin_);
    };
    SKIFF_ASSIGN_OR_RETURN(Results results,
                           variables_.widener().Emit(op, std::move(arguments), append));
    ShareLod(results, lod);
    return results;
  }

  ValueList FirstLod(const Arguments& arguments) const {
    for (const Argument& argument : arguments) {
      const auto* ids = std::get_if<ValueList>(&argument);
      for (const ValueId id : ids != nullptr ? *ids : ValueList()) {
        if (ValueList lod = variables_.LodOf(id); !lod.empty()) return lod;
      }
    }
    return {};
  }

  void ShareLod(const Results& results, const ValueList& lod) {
    for (const ValueList& ids : results) {
      for (const ValueId id : ids) variables_.SetLod(id, lod);
    }
  }

  absl::StatusOr<ValueList> SpelledLod(const Results& results) {
    for (size_t i = 0; i < results.size(); ++i)
      environment_.Define(op_.outputs[i].name, results[i]);
    SKIFF_ASSIGN_OR_RETURN(const Argument lod, Evaluate(spelling_.lod, environment_));
    const auto* levels = std::get_if<ValueList>(&lod);
    return levels != nullptr ? *levels : ValueList();
  }

  // Empty unless the op says which member of its results each level of LoD belongs to.
  static Ints LodOwners(const Node& node) {
    if (IndexOf(node.op->attrs, "lod_owners") == kAbsent) return {};
    return std::get<Ints>(node.argument("lod_owners"));
  }

  static ValueList LodOfMember(size_t member, const ValueList& lod, const Ints& owners) {
    ValueList levels;
    for (size_t i = 0; i < lod.size(); ++i) {
      if (owners.empty() || std::cmp_equal(owners[i], member)) levels.push_back(lod[i]);
    }
    return levels;
  }

  absl::Status Write(const Results& results, const ValueList& lod, const Ints& owners) {
    for (const StoredSlot& slot : stored_.outputs) {
      for (const std::string& name : slot.variables) variables_.MarkNotComputed(name);
    }
    for (size_t i = 0; i < results.size(); ++i) {
      for (size_t j = 0; j < std::min(results[i].size(), written_[i].size()); ++j) {
        ValueId id = results[i][j];
        if (spelling_.declares_scalar_rank && IsDeclaredAsVector(written_[i][j])) {
          SKIFF_ASSIGN_OR_RETURN(const Results vector, Emit(kAtLeast1dOp, {ValueList{id}}));
          id = vector[0][0];
        }
        variables_.SetLod(id, LodOfMember(j, lod, owners));
        variables_.Write(written_[i][j], id);
      }
    }
    // The operand that an in-place op overwrites is the one named as its first result, or else its
    // first.
    if (!match_.in_place || stored_.inputs.empty() || results[0].empty()) return absl::OkStatus();
    const Strings* named = SpelledView(program_, stored_, spelling_).Input(spelling_.results[0]);
    const Strings& target = named != nullptr ? *named : stored_.inputs[0].variables;
    if (target.size() != 1) return absl::OkStatus();
    variables_.Write(target[0], results[0][0]);
    if (!written_[0].empty()) variables_.Alias(written_[0][0], target[0]);
    return absl::OkStatus();
  }

  bool IsDeclaredAsVector(const std::string& variable) const {
    const Declaration* declared = FindDeclaration(program_.declarations, variable);
    return declared != nullptr && declared->shape && declared->shape->size() == 1;
  }

  const StoredProgram& program_;
  const StoredOp& stored_;
  const SpellingMatch& match_;
  const OpSpec& op_;
  const SpellingSpec& spelling_;
  const Origin& origin_;
  Variables& variables_;
  std::vector<absl::Span<const std::string>> written_;
  StoredEnvironment environment_;
};

}  // namespace

std::vector<absl::Span<const std::string>> OutputVariables(const StoredOp& stored,
                                                           const SpelledOp& spelled) {
  const size_t count = spelled.op->outputs.size();
  std::vector<absl::Span<const std::string>> variables(count);
  for (size_t i = 0; i < count; ++i) {
    const NameList names = spelled.spelling->bindings.last(count)[i].from;
    for (size_t j = 0; j < stored.outputs.size(); ++j) {
      const StoredSlot& slot = stored.outputs[j];
      const NameList results = spelled.spelling->results;
      const std::string_view name = j < results.size() ? results[j] : slot.name;
      if (std::ranges::count(names, name) > 0) variables[i] = slot.variables;
    }
  }
  return variables;
}

absl::StatusOr<Arguments> OutlineArguments(const StoredProgram& program, const StoredOp& stored,
                                           const SpelledOp& spelled, const Strings& reads) {
  const OpSpec& op = *spelled.op;
  const SpelledView view(program, stored, *spelled.spelling);
  SKIFF_RETURN_IF_ERROR(view.CheckAllIsKnown());
  Graph graph;
  Variables variables(graph);
  for (const std::string& name : reads)
    variables.Write(name, graph.AddValue(DataType::kFloat32, kUnknownRank));
  OutlineEnvironment environment(view, variables);

  Arguments arguments(op.inputs.size() + op.attrs.size());
  for (size_t i = 0; i < arguments.size(); ++i) {
    const BindingSpec& binding = spelled.spelling->bindings[i];
    absl::StatusOr<Argument> found = environment.Resolve(binding);
    if (!found.ok()) continue;
    arguments[i] = *std::move(found);
    if (i < op.inputs.size()) {
      if (op.inputs[i].optional || IsTruthy(arguments[i])) continue;
      return InvalidArgument("input '", binding.from[0], "' is missing");
    }
    const AttrSpec& attr = op.attrs[i - op.inputs.size()];
    SKIFF_RETURN_IF_ERROR(DecodeDataTypes(op, arguments));
    absl::StatusOr<Argument> checked = CheckAttribute(attr, arguments[i]);
    if (!checked.ok() && binding.from.back() != attr.name)
      return WithContext(checked.status(), Quoted(binding.from.back()));
    SKIFF_ASSIGN_OR_RETURN(arguments[i], std::move(checked));
  }
  return arguments;
}

Origin OriginOf(const StoredProgram& program, const StoredOp& stored, size_t position) {
  Origin origin{Printable(stored.type), absl::StrCat("op ", position)};
  if (const std::optional<SpellingMatch> match = MatchOp(program, stored)) {
    const auto written = OutputVariables(stored, match->spelled)[0];
    if (!written.empty()) absl::StrAppend(&origin.location, ", which writes ", Quoted(written[0]));
  }
  return origin;
}

absl::Status ImportOp(const StoredProgram& program, const StoredOp& stored, const Origin& origin,
                      Variables& variables) {
  const std::optional<SpellingMatch> match = MatchOp(program, stored);
  if (!match) return Unimplemented("unknown op");
  return OpImporter(program, stored, *match, origin, variables).Import();
}

}  // namespace skiff
