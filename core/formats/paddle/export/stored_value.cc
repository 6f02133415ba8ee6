#include "core/formats/paddle/export/stored_value.h"

#include <algorithm>
#include <limits>
#include <string>

#include "core/base/text.h"

namespace skiff {
namespace {

using enum StoredType;

// The type of a list's members; any other type is its own.
StoredType MemberType(StoredType type) {
  switch (type) {
    case kInts:
      return kInt;
    case kLongs:
    case kIntArray:
      return kLong;
    case kFloats:
      return kFloat;
    case kFloat64s:
      return kFloat64;
    case kScalars:
      return kScalar;
    default:
      return type;
  }
}

std::optional<Argument> NumberAs(Scalar number, StoredType type) {
  const double real = type == kFloat ? static_cast<float>(number.real()) : number.real();
  switch (type) {
    case kBoolean:
      return real != 0;
    case kString:
      return number.is_integer() ? absl::StrCat(number.integer()) : ShortestText(real);
    case kInt:
      if (!std::in_range<int32_t>(number.integer())) return std::nullopt;
      [[fallthrough]];
    case kLong:
      return number.integer();
    case kScalar:
      return number.is_integer() ? Argument(number.integer()) : Argument(real);
    default:
      if (number.is_integer() && Scalar(real).integer() != number.integer()) return std::nullopt;
      return real;
  }
}

std::optional<Argument> ListAs(const std::vector<Scalar>& numbers, StoredType member_type) {
  using Limits = std::numeric_limits<int32_t>;
  Ints ints;
  Floats reals;
  for (Scalar number : numbers) {
    // Only the bounds of a slice get so large, and the largest int32 means "to the end" as well.
    if (member_type == kInt)
      number = std::clamp<int64_t>(number.integer(), Limits::min(), Limits::max());
    const std::optional<Argument> member = NumberAs(number, member_type);
    if (!member) return std::nullopt;
    if (const auto* integer = std::get_if<int64_t>(&*member)) {
      ints.push_back(*integer);
    } else {
      reals.push_back(std::get<double>(*member));
    }
  }
  const bool is_real = !reals.empty() || member_type == kFloat || member_type == kFloat64;
  return is_real ? Argument(std::move(reals)) : Argument(std::move(ints));
}

}  // namespace

std::vector<Scalar> NumbersOf(const Argument& value) {
  if (const auto* ints = std::get_if<Ints>(&value)) return {ints->begin(), ints->end()};
  if (const auto* reals = std::get_if<Floats>(&value)) return {reals->begin(), reals->end()};
  if (const std::optional<Scalar> number = AsNumber(value)) return {*number};
  return {};
}

std::optional<Argument> AsStored(const Argument& value, StoredType type) {
  if (type == kPlace || type == kStrings || IsNone(value)) return value;
  if (const std::optional<std::string_view> text = AsText(value)) {
    if (type == kDataType) return DataTypeNamed(*text);
    return std::string(*text);
  }
  const std::vector<Scalar> numbers = NumbersOf(value);
  if (MemberType(type) != type) return ListAs(numbers, MemberType(type));
  return numbers.size() == 1 ? NumberAs(numbers[0], type) : std::nullopt;
}

}  // namespace skiff
