#include "core/ops/attribute_checker.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/strings/numbers.h"
#include "core/base/status.h"
#include "core/base/text.h"
#include "core/ops/evaluate.h"

namespace skiff {
namespace {

// No attribute that a model computes is longer; a large tensor here is a mistake.
constexpr int64_t kMaxTensorAttributeLength = 1 << 16;

using Numbers = absl::InlinedVector<Scalar, 8>;

std::optional<Numbers> NumbersIn(const Argument& value) {
  if (const auto number = AsNumber(value)) return Numbers{*number};
  if (const auto* ints = std::get_if<Ints>(&value)) return Numbers(ints->begin(), ints->end());
  if (const auto* reals = std::get_if<Floats>(&value)) return Numbers(reals->begin(), reals->end());
  // Paddle stores a number as a string where a float would lose digits.
  if (const auto* text = std::get_if<std::string>(&value)) {
    if (int64_t integer = 0; absl::SimpleAtoi(*text, &integer)) return Numbers{integer};
    if (double real = 0; absl::SimpleAtod(*text, &real)) return Numbers{real};
  }
  return std::nullopt;
}

Argument ListOf(const Numbers& numbers, bool as_integers) {
  Ints ints;
  Floats reals;
  for (const Scalar number : numbers) {
    as_integers ? ints.push_back(number.integer()) : reals.push_back(number.real());
  }
  return as_integers ? Argument(std::move(ints)) : Argument(std::move(reals));
}

bool AllIntegers(const Numbers& numbers) {
  return std::ranges::all_of(numbers, &Scalar::is_integer);
}

std::optional<Argument> ConvertNumbers(const AttrSpec& attr, const Numbers& numbers) {
  using enum AttrKind;
  const bool wants_integers = attr.kind == kInt || attr.kind == kInts;
  for (const Scalar number : numbers) {
    if (number.real() < attr.min || number.real() > attr.max) return std::nullopt;
    if (wants_integers && static_cast<double>(number.integer()) != number.real()) return {};
  }
  const bool as_integers =
      wants_integers || (attr.kind != kFloat && attr.kind != kFloats && AllIntegers(numbers));
  if (attr.kind == kInts || attr.kind == kFloats || attr.kind == kScalars) {
    return ListOf(numbers, as_integers);
  }
  if (numbers.size() != 1) return std::nullopt;
  if (attr.kind == kBool) return numbers[0].real() != 0;
  return as_integers ? Argument(numbers[0].integer()) : Argument(numbers[0].real());
}

std::optional<Argument> Convert(const AttrSpec& attr, const Argument& value) {
  const std::optional<std::string_view> text = AsText(value);
  switch (attr.kind) {
    case AttrKind::kString:
      if (text) return std::string(*text);
      return std::nullopt;
    case AttrKind::kEnum:
      for (const Enumerator& allowed : attr.allowed) {
        if (allowed.name == text) return allowed;
      }
      return std::nullopt;
    case AttrKind::kDataType:
      return DataTypeNamed(text.value_or(""));
    case AttrKind::kStrings:
      if (std::holds_alternative<Strings>(value)) return value;
      if (text) return Strings{std::string(*text)};
      if (LengthOf(value) == 0) return Strings();
      return std::nullopt;
    default:
      if (const auto numbers = NumbersIn(value)) return ConvertNumbers(attr, *numbers);
      return std::nullopt;
  }
}

}  // namespace

absl::StatusOr<Argument> CheckAttribute(const AttrSpec& attr, const Argument& value) {
  if (IsNone(value)) {
    if (attr.required()) return InvalidArgument("attribute '", attr.name, "' is missing");
    SKIFF_ASSIGN_OR_RETURN(const Argument default_value, EvaluateConstant(attr.default_value));
    return IsNone(default_value) ? default_value : CheckAttribute(attr, default_value);
  }
  if (std::holds_alternative<ValueList>(value)) {
    if (attr.tensor) return value;
    return Unimplemented("attribute '", attr.name, "' cannot be a tensor");
  }
  std::optional<Argument> converted = Convert(attr, value);
  if (converted && (attr.lengths.empty() ||
                    absl::c_linear_search(attr.lengths, LengthOf(*converted).value_or(0)))) {
    return *std::move(converted);
  }
  return InvalidArgument("attribute '", attr.name, "' is ", Printable(ToString(value)),
                         ", but takes: ", TypeText(attr));
}

absl::StatusOr<Argument> ReadAttribute(const AttrSpec& attr, TensorList tensors) {
  Numbers numbers;
  for (const TensorView& tensor : tensors) {
    if (tensor.size() > kMaxTensorAttributeLength) {
      return InvalidArgument("attribute '", attr.name, "' is given as ", tensor.Describe(),
                             ", but takes: ", TypeText(attr));
    }
    for (int64_t i = 0; i < tensor.size(); ++i) numbers.push_back(tensor.at(i));
  }
  return CheckAttribute(attr, ListOf(numbers, AllIntegers(numbers)));
}

}  // namespace skiff
