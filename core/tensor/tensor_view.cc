#include "core/tensor/tensor_view.h"

#include "absl/strings/str_cat.h"
#include "core/base/text.h"

namespace skiff {
namespace {

void AppendElement(const TensorView& view, int64_t index, std::string& text) {
  const Scalar value = view.at(index);
  if (view.dtype() == DataType::kBool) {
    text += value.integer() != 0 ? "true" : "false";
  } else if (view.dtype() == DataType::kFloat64) {
    text += ShortestText(value.real());
  } else if (IsFloat(view.dtype())) {
    text += ShortestText(static_cast<float>(value.real()));
  } else {
    absl::StrAppend(&text, value.integer());
  }
}

// Appends the part of `view` that starts at element `first` and has `shape`. Only `edge` entries
// are shown at each end of an axis.
void AppendPart(const TensorView& view, IntList shape, int64_t first, int64_t edge,
                std::string& text) {
  if (shape.empty()) return AppendElement(view, first, text);
  const int64_t stride = ElementCount(shape.subspan(1));
  text += '[';
  for (int64_t i = 0; i < shape[0]; ++i) {
    if (i > 0) text += ", ";
    if (i == edge && shape[0] > 2 * edge) {
      text += "..., ";
      i = shape[0] - edge;
    }
    AppendPart(view, shape.subspan(1), first + i * stride, edge, text);
  }
  text += ']';
}

}  // namespace

Scalar TensorView::at(int64_t index) const {
  return VisitDataType(dtype_,
                       [&]<class T> { return Scalar(static_cast<Computed<T>>(data<T>()[index])); });
}

std::string TensorView::Describe() const { return absl::StrCat(dtype_, ToString(shape_)); }

std::string FormatElements(const TensorView& view) {
  constexpr int64_t kMostShownWhole = 64;
  std::string text = view.Describe() + " ";
  if (view.empty()) return text + "[]";
  const int64_t edge = view.size() <= kMostShownWhole ? kMostShownWhole : view.rank() > 2 ? 1 : 3;
  AppendPart(view, view.shape(), 0, edge, text);
  return text;
}

}  // namespace skiff
