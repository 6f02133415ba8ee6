#include "core/ops/argument.h"

#include "absl/functional/overload.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "core/base/text.h"

namespace skiff {
namespace {

std::string ElementText(int64_t value) { return absl::StrCat(value); }

std::string ElementText(double value) {
  std::string text = ShortestText(value);
  if (text.find_first_not_of("-0123456789") == std::string::npos) text += ".0";
  return text;
}

std::string ElementText(std::string_view value) {
  return absl::StrCat("'", absl::StrReplaceAll(value, {{"\\", "\\\\"}, {"'", "\\'"}}), "'");
}

}  // namespace

bool IsTruthy(const Argument& argument) {
  if (const auto number = AsNumber(argument)) return number->real() != 0;
  if (const auto text = AsText(argument)) return !text->empty();
  return LengthOf(argument).value_or(0) != 0;
}

std::optional<Scalar> AsNumber(const Argument& argument) {
  if (const auto* flag = std::get_if<bool>(&argument)) return *flag;
  if (const auto* integer = std::get_if<int64_t>(&argument)) return *integer;
  if (const auto* real = std::get_if<double>(&argument)) return *real;
  return std::nullopt;
}

Scalar FormulaValue(const Argument& argument) {
  if (const auto* enumerator = std::get_if<Enumerator>(&argument)) return enumerator->index;
  return AsNumber(argument).value_or(0);
}

std::optional<std::string_view> AsText(const Argument& argument) {
  if (const auto* text = std::get_if<std::string>(&argument)) return *text;
  if (const auto* enumerator = std::get_if<Enumerator>(&argument)) return enumerator->name;
  if (const auto* dtype = std::get_if<DataType>(&argument)) return NameOf(*dtype);
  return std::nullopt;
}

std::optional<int64_t> LengthOf(const Argument& argument) {
  if (const auto* ints = std::get_if<Ints>(&argument)) return ints->size();
  if (const auto* floats = std::get_if<Floats>(&argument)) return floats->size();
  if (const auto* strings = std::get_if<Strings>(&argument)) return strings->size();
  if (const auto* values = std::get_if<ValueList>(&argument)) return values->size();
  return std::nullopt;
}

std::string ToString(const Argument& argument) {
  if (const auto text = AsText(argument)) return ElementText(*text);
  return std::visit(absl::Overload{
                        [](bool flag) -> std::string { return flag ? "true" : "false"; },
                        [](int64_t integer) { return ElementText(integer); },
                        [](double real) { return ElementText(real); },
                        [](const ValueList&) -> std::string { return "a tensor"; },
                        []<class T>(const std::vector<T>& list) {
                          const auto append = [](std::string* text, const T& element) {
                            *text += ElementText(element);
                          };
                          return absl::StrCat("[", absl::StrJoin(list, ", ", append), "]");
                        },
                        [](const auto&) -> std::string { return "none"; },
                    },
                    argument);
}

}  // namespace skiff
