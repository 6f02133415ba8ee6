#include "core/api/examples.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/match.h"
#include "absl/strings/str_format.h"
#include "core/api/access.h"
#include "core/base/text.h"
#include "skiff/error.h"
#include "skiff/ops.h"

namespace skiff {
namespace {

template <class T>
std::vector<T> ToVector(const auto& repeated) {
  return {repeated.begin(), repeated.end()};
}

std::vector<Tensor> TensorsNamed(const auto& values, std::string_view name) {
  std::vector<Tensor> tensors;
  for (const schema::Example::Value& value : values) {
    if (value.name() == name) tensors.push_back(TensorOf(value));
  }
  return tensors;
}

bool IsNear(double got, double expected) {
  constexpr double kTolerance = 1e-5;
  if (std::isnan(expected)) return std::isnan(got);
  return got == expected || (std::isfinite(expected) &&
                             std::abs(got - expected) <= kTolerance * (1 + std::abs(expected)));
}

absl::Status Compare(const TensorView& got, const TensorView& expected) {
  if (got.dtype() != expected.dtype() || got.shape() != expected.shape()) {
    return InvalidArgument("it is ", got.Describe(), ", not ", expected.Describe());
  }
  for (int64_t i = 0; i < got.size(); ++i) {
    const Scalar a = got.at(i);
    const Scalar b = expected.at(i);
    if (IsFloat(got.dtype()) ? IsNear(a.real(), b.real()) : a.integer() == b.integer()) continue;
    const auto text = [&](Scalar number) {
      return IsFloat(got.dtype()) ? absl::StrFormat("%.7g", number.real())
                                  : absl::StrCat(number.integer());
    };
    return InvalidArgument("element ", i, " is ", text(a), ", not ", text(b));
  }
  return absl::OkStatus();
}

absl::Status CheckResults(const OpSpec& op, const schema::Example& example,
                          const std::vector<std::vector<Tensor>>& results) {
  if (example.has_error()) {
    return InvalidArgument("the op gives results, and not the error ", Quoted(example.error()));
  }
  for (size_t i = 0; i < op.outputs.size(); ++i) {
    const std::string output = "output " + Quoted(op.outputs[i].name);
    const std::vector<Tensor> expected = TensorsNamed(example.expect(), op.outputs[i].name);
    if (!expected.empty() && expected.size() != results[i].size()) {
      return InvalidArgument(output, " is ", Counted(std::ssize(results[i]), "tensor"), ", not ",
                             expected.size());
    }
    for (size_t j = 0; j < expected.size(); ++j) {
      SKIFF_RETURN_IF_ERROR(WithContext(
          Compare(TensorAccess::Dense(results[i][j]), TensorAccess::Dense(expected[j])), output));
    }
  }
  return absl::OkStatus();
}

}  // namespace

Tensor TensorOf(const schema::Example::Value& value) {
  Ints shape = ToVector<int64_t>(value.shape());
  if (shape.empty() && !value.scalar()) shape = {value.f_size() + value.i_size() + value.b_size()};
  DataType dtype = !value.b().empty()   ? DataType::kBool
                   : !value.i().empty() ? DataType::kInt64
                                        : DataType::kFloat32;
  if (value.has_dtype()) dtype = static_cast<DataType>(value.dtype());
  if (!value.f().empty()) return ops::Cast(Tensor::Of(ToVector<double>(value.f()), shape), dtype);
  return ops::Cast(
      Tensor::Of(value.b().empty() ? ToVector<int64_t>(value.i()) : ToVector<int64_t>(value.b()),
                 shape),
      dtype);
}

// The checker turns a list of one into a single value where it must.
OpArgument AttributeOf(const schema::Example::Value& value) {
  if (!value.s().empty()) return value.s(0);
  if (!value.f().empty()) return ToVector<double>(value.f());
  return value.b().empty() ? ToVector<int64_t>(value.i()) : ToVector<int64_t>(value.b());
}

std::vector<NamedArgument> ArgumentsOf(const OpSpec& op, const schema::Example& example) {
  std::vector<NamedArgument> arguments;
  for (const OperandSpec& input : op.inputs) {
    arguments.emplace_back(input.name, TensorsNamed(example.input(), input.name));
  }
  for (const schema::Example::Value& attr : example.attr())
    arguments.emplace_back(attr.name(), AttributeOf(attr));
  return arguments;
}

absl::Status CheckExample(const OpSpec& op, const schema::Example& example) try {
  return CheckResults(op, example, Invoke(op, ArgumentsOf(op, example)));
} catch (const Error& error) {
  if (!example.has_error()) return InvalidArgument(error.what());
  const bool is_expected = error.code() == ErrorCode::kInvalidArgument &&
                           absl::StrContains(error.what(), example.error());
  if (is_expected) return absl::OkStatus();
  return InvalidArgument("the error should be about an argument and hold ", Quoted(example.error()),
                         ", but is: ", error.what());
}

}  // namespace skiff
