#include "core/ops/shapes/einsum.h"

#include <algorithm>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "core/base/status.h"
#include "core/base/text.h"

namespace skiff {
namespace {

using Labels = Equation::Labels;
using LabelCounts = std::array<int, Equation::kLabelCount>;

constexpr std::string_view kEllipsis = "...";
// The axes of an ellipsis have the labels just below this, so that they line up at the right.
constexpr int kFirstLetter = kMaxRank;

absl::StatusOr<Labels> ParseTerm(std::string_view term, int ellipsis_rank) {
  Labels labels;
  bool has_ellipsis = false;
  while (!term.empty()) {
    if (!has_ellipsis && absl::ConsumePrefix(&term, kEllipsis)) {
      has_ellipsis = true;
      for (int left = ellipsis_rank; left > 0; --left) labels.push_back(kFirstLetter - left);
      continue;
    }
    const char letter = term.front();
    if (!absl::ascii_isalpha(letter)) return InvalidArgument("expected a letter at ", Quoted(term));
    labels.push_back(kFirstLetter +
                     (absl::ascii_isupper(letter) ? letter - 'A' : 26 + letter - 'a'));
    term.remove_prefix(1);
  }
  return labels;
}

absl::Status AddOperand(std::string_view term, const TensorView& x, Equation& equation) {
  const int64_t letters = std::ranges::count_if(term, absl::ascii_isalpha);
  const auto others = static_cast<int>(std::max<int64_t>(x.rank() - letters, 0));
  SKIFF_ASSIGN_OR_RETURN(const Labels labels, ParseTerm(term, others));
  if (std::ssize(labels) != x.rank()) {
    return InvalidArgument(Quoted(term), " does not name the axes of ", ToString(x.shape()));
  }
  for (int axis = 0; axis < x.rank(); ++axis) {
    int64_t& size = equation.sizes[labels[axis]];
    if (size == 1) size = x.dim(axis);
    if (x.dim(axis) != size && x.dim(axis) != 1) {
      return InvalidArgument("one label has sizes ", size, " and ", x.dim(axis));
    }
  }
  equation.operands.push_back(labels);
  return absl::OkStatus();
}

Labels ImplicitResult(const LabelCounts& uses) {
  Labels labels;
  for (int label = 0; label < Equation::kLabelCount; ++label) {
    if (label < kFirstLetter ? uses[label] > 0 : uses[label] == 1) labels.push_back(label);
  }
  return labels;
}

absl::StatusOr<Labels> ExplicitResult(std::string_view term, const LabelCounts& uses) {
  int ellipsis_rank = 0;
  for (int label = 0; label < kFirstLetter; ++label) ellipsis_rank += uses[label] > 0 ? 1 : 0;
  SKIFF_ASSIGN_OR_RETURN(Labels labels, ParseTerm(term, ellipsis_rank));
  LabelCounts seen = {};
  for (const int label : labels) {
    if (uses[label] == 0 || ++seen[label] > 1) {
      return InvalidArgument("the result repeats a letter, or has one that no operand has");
    }
  }
  return labels;
}

absl::StatusOr<Equation> Parse(std::string text, TensorList operands) {
  std::erase(text, ' ');
  const std::vector<std::string_view> sides = absl::StrSplit(text, absl::MaxSplits("->", 1));
  const std::vector<std::string_view> terms = absl::StrSplit(sides[0], ',');
  if (terms.size() != operands.size()) {
    return InvalidArgument("it is not for ", Counted(std::ssize(operands), "operand"));
  }
  Equation equation;
  equation.sizes.fill(1);
  LabelCounts uses = {};
  for (size_t i = 0; i < terms.size(); ++i) {
    SKIFF_RETURN_IF_ERROR(AddOperand(terms[i], operands[i], equation));
    for (const int label : equation.operands.back()) ++uses[label];
  }
  SKIFF_ASSIGN_OR_RETURN(equation.result,
                         sides.size() == 1 ? ImplicitResult(uses) : ExplicitResult(sides[1], uses));
  return equation;
}

}  // namespace

absl::StatusOr<Equation> EquationOf(const EinsumArgs& args) {
  absl::StatusOr<Equation> equation = Parse(std::string(args.equation), args.x);
  if (equation.ok()) return equation;
  return WithContext(equation.status(), absl::StrCat("equation ", Quoted(args.equation)));
}

absl::Status EinsumShape(const EinsumArgs& args) {
  SKIFF_ASSIGN_OR_RETURN(const Equation equation, EquationOf(args));
  Shape shape;
  for (const int label : equation.result) shape.push_back(equation.sizes[label]);
  return SetShape(args.out, shape);
}

}  // namespace skiff
