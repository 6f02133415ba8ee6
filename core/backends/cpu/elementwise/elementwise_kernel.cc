#include "core/backends/cpu/elementwise/elementwise_kernel.h"

#include <algorithm>
#include <utility>

#include "core/backends/cpu/elementwise/elementwise.h"
#include "core/backends/cpu/elementwise/interpreter.h"
#include "core/backends/cpu/elementwise/regions.h"

namespace skiff {
namespace {

bool HasIntegerZero(const TensorView& tensor) {
  return !IsFloat(tensor.dtype()) && VisitWidth(tensor.element_size(), [&]<class T> {
    return std::count(tensor.data<T>(), tensor.data<T>() + tensor.size(), T{0}) > 0;
  });
}

class ElementwiseKernel final : public Kernel {
 public:
  ElementwiseKernel(const OpSpec& op, DataType dtype, Row row)
      : op_(op), dtype_(dtype), row_(row) {}
  ElementwiseKernel(const OpSpec& op, DataType dtype, Term formula)
      : op_(op), dtype_(dtype), formula_(std::make_unique<const Term>(std::move(formula))) {}

  std::string name() const override {
    return KernelName(op_, row_ != nullptr ? "" : "interpreted", dtype_);
  }

  absl::Status Run(KernelContext context, const OpCall& call) const override {
    const MutableTensorView& out = call.outputs[0][0];
    if (out.empty()) return absl::OkStatus();
    absl::InlinedVector<TensorView, 3> inputs;
    for (const TensorList input : call.inputs) inputs.push_back(input[0]);
    if (op_.divisor != kAbsent && HasIntegerZero(inputs[op_.divisor])) {
      return InvalidArgument("integer division by zero");
    }
    absl::InlinedVector<Scalar, 4> attrs;
    for (const Argument& attr : call.attrs) attrs.push_back(FormulaValue(attr));
    return row_ != nullptr ? ApplyRow(context.host, row_, inputs, attrs.data(), out)
                           : Interpret(context.host, *formula_, dtype_, inputs, attrs.data(), out);
  }

  bool has_regions() const override { return row_ != nullptr; }
  RegionResult Regions(const OpCall& call) const override {
    return has_regions() ? ElementwiseRegions(row_, call) : nullptr;
  }

 private:
  const OpSpec& op_;
  const DataType dtype_;
  // Just one of these is set.
  const Row row_ = nullptr;
  const std::unique_ptr<const Term> formula_;
};

}  // namespace

std::unique_ptr<const Kernel> BindElementwise(const OpSpec& op, DataType dtype) {
  if (const Row row = FindRow(op, dtype))
    return std::make_unique<ElementwiseKernel>(op, dtype, row);
  absl::StatusOr<Term> formula = CheckFormula(op);  // It passed when the op was added.
  return formula.ok() ? std::make_unique<ElementwiseKernel>(op, dtype, *std::move(formula))
                      : nullptr;
}

}  // namespace skiff
