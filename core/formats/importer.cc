#include "core/formats/importer.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_join.h"
#include "core/base/text.h"
#include "core/formats/spelling.h"
#include "core/graph/graph_environment.h"
#include "core/graph/make_node.h"
#include "generated/args/shape.h"

namespace skiff {
namespace {

// The value that each variable holds at the current point of the program.
class Variables {
 public:
  void Write(const std::string& name, ValueId id) { values_[Storage(name)] = id; }

  // From here on `name` is the storage of `other`: a write to either is a write to both.
  void Alias(const std::string& name, const std::string& other) {
    std::string storage = Storage(other);
    aliases_[name] = std::move(storage);
  }

  // For an output that only training uses. A variable that already has a value keeps it.
  void MarkNotComputed(const std::string& name) { values_.emplace(name, kAbsent); }

  absl::StatusOr<ValueId> Read(const std::string& name) const {
    const auto found = values_.find(Storage(name));
    if (found == values_.end()) return DataLoss(Quoted(name), " is read before it is written");
    if (found->second != kAbsent) return found->second;
    return Unimplemented(Quoted(name), " is an output that only training uses; it is not computed");
  }

 private:
  const std::string& Storage(const std::string& name) const {
    const auto alias = aliases_.find(name);
    return alias == aliases_.end() ? name : alias->second;
  }

  absl::flat_hash_map<std::string, ValueId> values_;
  absl::flat_hash_map<std::string, std::string> aliases_;
};

// The names that a spelling's expressions see: the stored op's slots and attributes.
class StoredEnvironment : public GraphEnvironment {
 public:
  StoredEnvironment(Graph& graph, OpEmitter emit, SpelledView view, const Variables& variables)
      : GraphEnvironment(graph, std::move(emit)), view_(view), variables_(variables) {}

  absl::StatusOr<Argument> Lookup(std::string_view name) override {
    if (name == "it") return it_;
    const Strings* slot = view_.Input(name);
    if (slot == nullptr) return view_.Attribute(name);
    ValueList ids;
    for (const std::string& variable : *slot) {
      SKIFF_ASSIGN_OR_RETURN(ids.emplace_back(), variables_.Read(variable));
    }
    return ids;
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
  SpelledView view_;
  const Variables& variables_;
  Argument it_;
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

// The variables that each of the op's outputs is written to.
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

class Importer {
 public:
  explicit Importer(const StoredProgram& program) : program_(program) {}

  absl::StatusOr<Graph> Import(std::vector<DenseTensor> weights) {
    for (size_t i = 0; i < weights.size(); ++i) {
      variables_.Write(program_.weights[i].variable, graph_.AddConstant(std::move(weights[i])));
    }
    for (const auto& [info, variable] : program_.inputs) {
      // An empty shape in a .pdmodel may only mean that none was recorded.
      const bool has_rank = !info.shape.empty() || program_.format == Format::kPir;
      const ValueId id = graph_.AddValue(
          info.dtype, has_rank ? static_cast<int>(info.shape.size()) : kUnknownRank);
      if (info.shape.size() > kMaxRank) return DataLoss(Quoted(info.name), " has too many axes");
      graph_.inputs.push_back({info.name, info.shape, id});
      variables_.Write(variable, id);
    }
    for (size_t position = 0; position < program_.body.ops.size(); ++position) {
      const StoredOp& stored = program_.body.ops[position];
      const Origin origin = OriginOf(stored, position);
      if (const absl::Status status = ImportOp(stored, origin); !status.ok()) {
        return WithContext(status, origin.ToString());
      }
    }
    for (const auto& [info, variable] : program_.outputs) {
      SKIFF_ASSIGN_OR_RETURN(const ValueId id, variables_.Read(variable));
      graph_.outputs.push_back({info.name, info.shape, id});
    }
    return std::move(graph_);
  }

 private:
  Origin OriginOf(const StoredOp& stored, size_t position) const {
    Origin origin{Printable(stored.type), absl::StrCat("op ", position)};
    if (const std::optional<Match> match = MatchOp(program_.format, stored)) {
      const auto written = OutputVariables(stored, match->spelled)[0];
      if (!written.empty()) absl::StrAppend(&origin.place, ", which writes ", Quoted(written[0]));
    }
    return origin;
  }

  absl::Status ImportOp(const StoredOp& stored, const Origin& origin) {
    const std::optional<Match> match = MatchOp(program_.format, stored);
    if (!match) return Unimplemented("unknown op");
    const auto& [op, spelling] = match->spelled;
    const SpelledView view(stored, *spelling);
    SKIFF_RETURN_IF_ERROR(view.CheckAllIsKnown());

    const OpEmitter emit = [&](const OpSpec& helper, Arguments arguments) {
      return AppendNode(graph_, helper, std::move(arguments), origin);
    };
    StoredEnvironment environment(graph_, emit, view, variables_);
    Arguments arguments(op->inputs.size() + op->attrs.size());
    for (size_t i = 0; i < arguments.size(); ++i) {
      SKIFF_ASSIGN_OR_RETURN(arguments[i], environment.Resolve(spelling->bindings[i]));
    }
    SKIFF_RETURN_IF_ERROR(DecodeDataTypes(*op, arguments));

    const auto written = OutputVariables(stored, match->spelled);
    Shape counts;
    for (const auto names : written) counts.push_back(std::ssize(names));
    SKIFF_ASSIGN_OR_RETURN(const Results results,
                           AppendNode(graph_, *op, std::move(arguments), origin, counts));

    for (const StoredSlot& slot : stored.outputs) {
      for (const std::string& name : slot.variables) variables_.MarkNotComputed(name);
    }
    for (size_t i = 0; i < results.size(); ++i) {
      for (size_t j = 0; j < std::min(results[i].size(), written[i].size()); ++j) {
        ValueId id = results[i][j];
        if (spelling->declares_scalar_rank && IsDeclaredAsVector(written[i][j])) {
          SKIFF_ASSIGN_OR_RETURN(const Results vector, emit(kAtLeast1dOp, {ValueList{id}}));
          id = vector[0][0];
        }
        variables_.Write(written[i][j], id);
      }
    }
    if (match->in_place && !stored.inputs.empty() && stored.inputs[0].variables.size() == 1) {
      variables_.Write(stored.inputs[0].variables[0], results[0].at(0));
      if (!written[0].empty()) variables_.Alias(written[0][0], stored.inputs[0].variables[0]);
    }
    return absl::OkStatus();
  }

  bool IsDeclaredAsVector(const std::string& variable) const {
    const auto declared = program_.declared_shapes.find(variable);
    return declared != program_.declared_shapes.end() && declared->second.size() == 1;
  }

  const StoredProgram& program_;
  Graph graph_;
  Variables variables_;
};

}  // namespace

absl::Status CheckOpsAreKnown(const StoredProgram& program) {
  OpCensus census;
  CountOps(program.format, program.body, census);
  Strings unknown;
  for (const auto& [key, count] : census) {
    if (key.second.empty()) unknown.push_back(Printable(key.first));
  }
  if (unknown.empty()) return absl::OkStatus();
  return Unimplemented("the model uses ", Counted(std::ssize(unknown), "op"),
                       " that Skiff lacks: ", absl::StrJoin(unknown, ", "));
}

absl::StatusOr<Graph> Import(const StoredProgram& program, std::vector<DenseTensor> weights) {
  return Importer(program).Import(std::move(weights));
}

}  // namespace skiff
