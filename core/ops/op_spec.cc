#include "core/ops/op_spec.h"

#include <cmath>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "core/base/text.h"

namespace skiff {
namespace {

std::string KindText(const AttrSpec& attr) {
  const std::string list =
      attr.lengths.empty() ? "list of " : absl::StrCat("list of ", Alternatives(attr.lengths), " ");
  switch (attr.kind) {
    case AttrKind::kBool:
      return "bool";
    case AttrKind::kInt:
      return "int";
    case AttrKind::kFloat:
      return "float";
    case AttrKind::kScalar:
      return "number";
    case AttrKind::kString:
      return "string";
    case AttrKind::kDataType:
      return "dtype";
    case AttrKind::kInts:
      return list + "ints";
    case AttrKind::kFloats:
      return list + "floats";
    case AttrKind::kScalars:
      return list + "numbers";
    case AttrKind::kStrings:
      return list + "strings";
    case AttrKind::kEnum:
      break;
  }
  Strings names;
  for (const Enumerator& value : attr.allowed) names.push_back(Quoted(value.name));
  return Alternatives(names);
}

std::string BoundText(double bound) {
  return bound == std::trunc(bound) ? absl::StrCat(Scalar(bound).integer()) : ShortestText(bound);
}

}  // namespace

std::string TypeText(const OperandSpec& operand) {
  std::string text = absl::StrCat(operand.list ? "list of " : "", operand.dtypes.ToString());
  if (operand.rank != kUnknownRank) absl::StrAppend(&text, ", ", operand.rank, "-D");
  if (operand.optional) text += ", optional";
  return text;
}

std::string TypeText(const AttrSpec& attr) {
  std::string text = KindText(attr);
  if (std::isfinite(attr.min) && std::isfinite(attr.max)) {
    absl::StrAppend(&text, " from ", BoundText(attr.min), " to ", BoundText(attr.max));
  } else if (std::isfinite(attr.min)) {
    absl::StrAppend(&text, ", at least ", BoundText(attr.min));
  } else if (std::isfinite(attr.max)) {
    absl::StrAppend(&text, ", at most ", BoundText(attr.max));
  }
  return text;
}

std::vector<std::string> SpellingNames(const OpSpec& op, Format format) {
  Strings names;
  for (const SpellingSpec& spelling : op.spellings) {
    if (spelling.format == format && !absl::c_linear_search(names, spelling.type)) {
      names.emplace_back(spelling.type);
    }
  }
  return names;
}

std::vector<std::string> OnnxNames(const OpSpec& op) {
  Strings names;
  for (const OnnxSpellingSpec& spelling : op.onnx) {
    names.push_back(
        absl::StrCat(spelling.type, " (", spelling.since,
                     spelling.until == kAbsent ? "+" : absl::StrCat("-", spelling.until), ")"));
  }
  return names;
}

}  // namespace skiff
