#include "core/graph/widener.h"

#include <algorithm>
#include <utility>

#include "core/base/status.h"
#include "core/graph/make_node.h"
#include "generated/args/math.h"

namespace skiff {
namespace {

using enum DataType;

// The first of `allowed` that holds every value of `narrow`.
std::optional<DataType> WiderAmong(DataTypeSet allowed, DataType narrow) {
  for (const DataType wide : {kInt32, kInt64, kFloat32, kFloat64}) {
    const bool holds = SizeOf(wide) > SizeOf(narrow) && (IsFloat(wide) || !IsFloat(narrow));
    if (holds && allowed.contains(wide)) return wide;
  }
  return std::nullopt;
}

bool IsArithmetic(const OpSpec& op) {
  return &op != &kCastOp &&
         (op.body == Body::kElementwise || op.family == "math" || op.family == "reduction");
}

bool ChoosesDataType(const OpSpec& op, const Arguments& arguments) {
  for (size_t i = 0; i < op.attrs.size(); ++i) {
    const bool is_given = !IsNone(arguments[op.inputs.size() + i]) || !op.attrs[i].nullable();
    if (op.attrs[i].kind == AttrKind::kDataType && is_given) return true;
  }
  return false;
}

absl::StatusOr<ValueId> Cast(ValueId id, DataType dtype, const OpEmitter& emit) {
  SKIFF_ASSIGN_OR_RETURN(const Results cast, emit(kCastOp, {ValueList{id}, dtype}));
  return cast[0][0];
}

}  // namespace

absl::StatusOr<Results> Widener::Emit(const OpSpec& op, Arguments arguments,
                                      const OpEmitter& emit) {
  arguments.resize(op.inputs.size() + op.attrs.size());
  absl::InlinedVector<std::optional<DataType>, 4> wide_types;
  for (const OperandSpec& input : op.inputs) {
    wide_types.push_back(WideTypeFor(op, arguments, input.type_var));
  }
  // For each type variable that is widened: to what, and from what.
  absl::flat_hash_map<int, std::pair<DataType, DataType>> narrowings;
  for (size_t i = 0; i < op.inputs.size(); ++i) {
    auto* ids = std::get_if<ValueList>(&arguments[i]);
    if (ids == nullptr || !wide_types[i]) continue;
    for (ValueId& id : *ids) {
      if (graph_.values[id].dtype == *wide_types[i]) continue;
      narrowings.try_emplace(op.inputs[i].type_var, *wide_types[i], graph_.values[id].dtype);
      SKIFF_ASSIGN_OR_RETURN(id, Widen(id, *wide_types[i], emit));
    }
  }
  if (&op == &kCastOp && wide_types[0] && AreEqual(arguments[1], *wide_types[0])) {
    return Results{std::get<ValueList>(arguments[0])};
  }
  const bool chooses = ChoosesDataType(op, arguments);
  SKIFF_ASSIGN_OR_RETURN(Results results, emit(op, std::move(arguments)));

  for (size_t i = 0; !narrowings.empty() && i < results.size(); ++i) {
    const OperandSpec& output = op.outputs[i];
    const bool is_ruled = !output.dtype_rule.empty();
    const auto narrowing = narrowings.find(is_ruled ? op.inputs[0].type_var : output.type_var);
    if (narrowing == narrowings.end() || (is_ruled && chooses)) continue;
    const auto [wide, narrow] = narrowing->second;
    for (ValueId& id : results[i]) {
      if (graph_.values[id].dtype != wide) continue;
      const ValueId twin = id;
      SKIFF_ASSIGN_OR_RETURN(id, Cast(twin, narrow, emit));
      if (IsFloat(narrow)) twins_[id] = twin;
    }
  }
  return results;
}

std::optional<DataType> Widener::WideTypeFor(const OpSpec& op, const Arguments& arguments,
                                             int type_var) const {
  std::optional<DataType> narrow;
  DataTypeSet allowed;
  bool prefers_wide = false;
  for (size_t i = 0; type_var != kAbsent && i < op.inputs.size(); ++i) {
    if (op.inputs[i].type_var != type_var) continue;
    allowed = op.inputs[i].dtypes;
    prefers_wide |= HoldsNumbers(arguments[i]);
    const auto* ids = std::get_if<ValueList>(&arguments[i]);
    for (const ValueId id : ids != nullptr ? *ids : ValueList()) {
      // Mixed precision keeps a normalisation's weights in float32. Any other difference is left
      // for the op to refuse.
      if (narrow && narrow != graph_.values[id].dtype) {
        const bool is_mixed = IsFloat(*narrow) && graph_.values[id].dtype == kFloat32;
        if (is_mixed && !allowed.contains(*narrow)) continue;
        return std::nullopt;
      }
      narrow = graph_.values[id].dtype;
      prefers_wide |= twins_.contains(id);
    }
  }
  if (!narrow) return std::nullopt;
  const bool is_half = *narrow == kFloat16 || *narrow == kBfloat16;
  if (reach_ == Reach::kHalvesIfNeeded && !is_half) return std::nullopt;
  prefers_wide |= reach_ == Reach::kAll && IsArithmetic(op);
  const bool widens = !allowed.contains(*narrow) || (prefers_wide && is_half);
  return widens && !op.uses_arrays && !op.side_effects ? WiderAmong(allowed, *narrow)
                                                       : std::nullopt;
}

absl::StatusOr<ValueId> Widener::Widen(ValueId id, DataType wide, const OpEmitter& emit) {
  if (const auto twin = twins_.find(id); twin != twins_.end()) return twin->second;
  SKIFF_ASSIGN_OR_RETURN(const ValueId twin, Cast(id, wide, emit));
  if (IsFloat(graph_.values[id].dtype)) twins_[id] = twin;
  return twin;
}

}  // namespace skiff
