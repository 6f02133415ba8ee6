#include "core/graph/call_builtin.h"

#include <algorithm>
#include <numeric>

#include "core/base/status.h"
#include "core/base/text.h"

namespace skiff {
namespace {

constexpr int64_t kMaxKnownElements = 1 << 16;

absl::StatusOr<Argument> InverseOrder(const Ints& order) {
  Ints inverse(order.size());
  for (int64_t i = 0; i < std::ssize(inverse); ++i) {
    SKIFF_ASSIGN_OR_RETURN(const int axis, CheckedAxis(order[i], static_cast<int>(inverse.size())));
    inverse[axis] = i;
  }
  return inverse;
}

Strings AsFloat16(Strings names) {
  for (std::string& name : names) {
    if (const auto dtype = DataTypeNamed(name); dtype && IsFloat(*dtype))
      name = NameOf(DataType::kFloat16);
  }
  return names;
}

absl::StatusOr<Argument> Integers(const Argument& from, const Argument& to) {
  const auto* first = std::get_if<int64_t>(&from);
  const auto* end = std::get_if<int64_t>(&to);
  const auto is_small = [](const int64_t* bound) {
    return bound != nullptr && *bound >= -kMaxKnownElements && *bound <= kMaxKnownElements;
  };
  if (!is_small(first) || !is_small(end)) {
    return InvalidArgument("cannot count from ", Printable(ToString(from)), " to ",
                           Printable(ToString(to)));
  }
  Ints list(std::max<int64_t>(*end - *first, 0));
  std::iota(list.begin(), list.end(), *first);
  return list;
}

Argument ElementsOf(const Graph& graph, const ValueList& ids) {
  const DenseTensor* tensor = ids.size() == 1 ? graph.constant(ids[0]) : nullptr;
  if (tensor == nullptr || tensor->size() > kMaxKnownElements) return {};
  Ints ints;
  Floats reals;
  for (int64_t i = 0; i < tensor->size(); ++i) {
    IsFloat(tensor->dtype()) ? reals.push_back(tensor->at(i).real())
                             : ints.push_back(tensor->at(i).integer());
  }
  return reals.empty() ? Argument(std::move(ints)) : Argument(std::move(reals));
}

absl::StatusOr<Argument> AskOfTensor(const Graph& graph, std::string_view function, ValueId id,
                                     const Argument& axis) {
  const Value& value = graph.values[id];
  if (function == "has_rank") return value.rank != kUnknownRank;
  if (function == "dtype") return value.dtype;
  if (function == "is_float") return IsFloat(value.dtype);
  if (function == "rank" && value.rank != kUnknownRank) return int64_t{value.rank};
  if (const std::optional<Shape> shape = graph.ShapeOf(id);
      function == "dim" && shape && !shape->empty()) {
    SKIFF_ASSIGN_OR_RETURN(const int checked,
                           CheckedAxis(AsNumber(axis).value_or(0).integer(), value.rank));
    return (*shape)[checked];
  }
  return Unimplemented("this needs a tensor's ", function, " at load, and it is not known");
}

}  // namespace

std::optional<int64_t> KnownSize(const Graph& graph, const ValueList& ids) {
  int64_t size = 0;
  for (const ValueId id : ids) {
    const std::optional<Shape> shape = graph.ShapeOf(id);
    if (!shape) return std::nullopt;
    size = std::min(size + ElementCount(*shape), kMaxElements);
  }
  return size;
}

absl::StatusOr<Argument> CallBuiltIn(const Graph& graph, std::string_view function,
                                     absl::Span<const CallOperand> operands) {
  if (operands.empty()) return InvalidArgument(function, " is for spellings alone");
  const Argument& subject = operands[0].value;
  const auto* numbers = std::get_if<Ints>(&subject);
  const auto* names = std::get_if<Strings>(&subject);
  const auto* ids = std::get_if<ValueList>(&subject);
  if (function == "len") {
    if (const auto length = LengthOf(subject)) return *length;
    return InvalidArgument(Printable(ToString(subject)), " is not a list");
  }
  if (function == "least") {
    return numbers == nullptr || numbers->empty()
               ? 0
               : std::min<int64_t>(std::ranges::min(*numbers), 0);
  }
  if (function == "as_float16" && names != nullptr) return AsFloat16(*names);
  if (function == "inverse_order" && numbers != nullptr) return InverseOrder(*numbers);
  if (function == "integers") return Integers(subject, operands[1].value);
  if (function == "elements_of") return ids != nullptr ? ElementsOf(graph, *ids) : subject;
  if (function == "size_of") {
    const std::optional<int64_t> size = ids != nullptr ? KnownSize(graph, *ids) : LengthOf(subject);
    return size ? Argument(*size) : Argument();
  }
  if (function == "is_constant") {
    return ids == nullptr || std::ranges::all_of(*ids, std::bind_front(&Graph::constant, &graph));
  }
  if (ids == nullptr || ids->empty()) return InvalidArgument(function, " needs a tensor");
  return AskOfTensor(graph, function, ids->front(), operands.back().value);
}

}  // namespace skiff
