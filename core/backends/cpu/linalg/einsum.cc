// Contracts the operands from left to right, each pair as a batch of matrix products.
#include "core/ops/shapes/einsum.h"

#include <algorithm>
#include <bitset>
#include <cstring>
#include <vector>

#include "core/backends/cpu/movement/strided_copy.h"

namespace skiff {
namespace {

using LabelSet = std::bitset<Equation::kLabelCount>;

// A tensor whose elements are found by label. It does not vary along the labels that it lacks.
struct Term {
  const std::byte* data = nullptr;
  LabelSet labels = {};
  std::array<int64_t, Equation::kLabelCount> strides = {};
};

// The strides of a repeated label add up, which walks the diagonal.
Term TermOf(const std::byte* data, IntList shape, const Equation::Labels& labels) {
  Term term{data};
  const Shape strides = RowMajorStrides(shape);
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    if (shape[axis] == 1) continue;
    term.labels.set(labels[axis]);
    term.strides[labels[axis]] += strides[axis];
  }
  return term;
}

// The members of each set in turn.
Equation::Labels InOrder(std::initializer_list<LabelSet> sets) {
  Equation::Labels order;
  for (const LabelSet& set : sets) {
    for (int label = 0; label < Equation::kLabelCount; ++label) {
      if (set[label]) order.push_back(label);
    }
  }
  return order;
}

Shape Select(const std::array<int64_t, Equation::kLabelCount>& by_label,
             const Equation::Labels& labels) {
  Shape values;
  for (const int label : labels) values.push_back(by_label[label]);
  return values;
}

class Contractor {
 public:
  Contractor(CpuContext& context, const Equation& equation, DataType dtype)
      : context_(context), equation_(equation), dtype_(dtype) {}

  // The product, summed over the labels that are not `kept`.
  absl::StatusOr<Term> Contract(const Term& left, const Term& right, LabelSet kept) const {
    const LabelSet batch = left.labels & right.labels & kept;
    const LabelSet rows = left.labels & ~right.labels & kept;
    const LabelSet columns = right.labels & ~left.labels & kept;
    const LabelSet depth = (left.labels | right.labels) & ~kept;
    const Equation::Labels order = InOrder({batch, rows, columns});
    SKIFF_ASSIGN_OR_RETURN(const TensorView x, AsMatrices(left, batch, rows, depth));
    SKIFF_ASSIGN_OR_RETURN(const TensorView y, AsMatrices(right, batch, depth, columns));
    SKIFF_ASSIGN_OR_RETURN(std::byte * product, Allocate(SizesOf(order)));
    MutableTensorView out(dtype_, {x.dim(0), x.dim(1), y.dim(2)}, product);
    const auto multiply = dtype_ == DataType::kFloat32 ? MatmulFusedCpu : MatmulFusedPlainCpu;
    SKIFF_RETURN_IF_ERROR(multiply(
        context_,
        {x, y, /*gain=*/nullptr, /*bias=*/nullptr, /*residual=*/nullptr,
         /*transpose_x=*/false, /*transpose_y=*/false, /*ramp=*/{}, /*tail=*/{},
         /*tail_attrs=*/{}, /*input_step=*/0, /*allow_int16=*/false, out, /*packed=*/nullptr}));
    return TermOf(product, SizesOf(order), order);
  }

  // The sum over the labels that are not `kept`, as a product with ones.
  absl::StatusOr<Term> Sum(const Term& term, LabelSet kept) const {
    if ((term.labels & ~kept).none()) return term;
    SKIFF_ASSIGN_OR_RETURN(void* one, Allocate({}));
    VisitAmong<int32_t, int64_t, float, double>(dtype_,
                                                [&]<class T> { *static_cast<T*>(one) = 1; });
    return Contract(term, {static_cast<const std::byte*>(one)}, kept);
  }

  // Writes the term row-major, with its axes in this order.
  void Copy(const Term& term, const Equation::Labels& order, std::byte* to) const {
    StridedCopy(SizesOf(order), width(), {term.data, Select(term.strides, order)}, {to})
        .Run(context_);
  }

 private:
  int64_t width() const { return static_cast<int64_t>(SizeOf(dtype_)); }
  Shape SizesOf(const Equation::Labels& labels) const { return Select(equation_.sizes, labels); }
  int64_t Count(LabelSet labels) const { return ElementCount(SizesOf(InOrder({labels}))); }

  absl::StatusOr<std::byte*> Allocate(IntList shape) const {
    SKIFF_RETURN_IF_ERROR(CheckShape(shape));
    return context_.Scratch<std::byte>(ElementCount(shape) * width());
  }

  absl::StatusOr<TensorView> AsMatrices(const Term& term, LabelSet batch, LabelSet rows,
                                        LabelSet columns) const {
    const Equation::Labels order = InOrder({batch, rows, columns});
    const std::byte* data = term.data;
    if (Select(term.strides, order) != RowMajorStrides(SizesOf(order))) {
      SKIFF_ASSIGN_OR_RETURN(std::byte * copy, Allocate(SizesOf(order)));
      Copy(term, order, copy);
      data = copy;
    }
    return TensorView(dtype_, {Count(batch), Count(rows), Count(columns)}, data);
  }

  CpuContext& context_;
  const Equation& equation_;
  DataType dtype_;
};

// For each term, the labels of the later terms and of the result.
std::vector<LabelSet> NeededAfter(const std::vector<Term>& terms, const Equation::Labels& result) {
  std::vector<LabelSet> needed(terms.size());
  for (const int label : result) needed.back().set(label);
  for (size_t i = terms.size() - 1; i > 0; --i) needed[i - 1] = needed[i] | terms[i].labels;
  return needed;
}

}  // namespace

absl::Status EinsumCpu(CpuContext& context, const EinsumArgs& args) {
  if (std::ranges::any_of(args.x, &TensorView::empty)) {
    std::memset(args.out.bytes(), 0, args.out.byte_size());
    return absl::OkStatus();
  }
  SKIFF_ASSIGN_OR_RETURN(const Equation equation, EquationOf(args));
  std::vector<Term> terms(args.x.size());
  for (size_t i = 0; i < terms.size(); ++i) {
    terms[i] = TermOf(args.x[i].bytes(), args.x[i].shape(), equation.operands[i]);
  }
  const std::vector<LabelSet> needed = NeededAfter(terms, equation.result);
  const Contractor contractor(context, equation, args.out.dtype());
  SKIFF_ASSIGN_OR_RETURN(Term product, contractor.Sum(terms[0], needed[0]));
  for (size_t i = 1; i < terms.size(); ++i) {
    SKIFF_ASSIGN_OR_RETURN(const Term next, contractor.Sum(terms[i], needed[i] | product.labels));
    SKIFF_ASSIGN_OR_RETURN(product, contractor.Contract(product, next, needed[i]));
  }
  contractor.Copy(product, equation.result, args.out.bytes());
  return absl::OkStatus();
}

}  // namespace skiff
