#include "core/formats/paddle/export/weight_table.h"

#include <algorithm>
#include <cmath>

#include "core/base/text.h"

namespace skiff {
namespace {

bool AreSame(const TensorView& a, const TensorView& b) {
  return a.dtype() == b.dtype() && a.shape() == b.shape() &&
         std::equal(a.bytes(), a.bytes() + a.byte_size(), b.bytes());
}

WeightTable::Weight Narrowed(const DenseTensor& tensor) {
  const absl::Span<const float> values(tensor.data<float>(), tensor.size());
  const auto* const too_large = std::ranges::find_if(values, [](float value) {
    return std::isfinite(value) && std::isinf(static_cast<float>(Float16(value)));
  });
  if (too_large == values.end()) return {tensor, DataType::kFloat16};
  return {tensor, DataType::kFloat32, "float16 cannot hold " + ShortestText(*too_large)};
}

}  // namespace

const WeightTable::Entry& WeightTable::Add(const std::string& name, const DenseTensor& tensor) {
  const std::string stem = name.empty() ? absl::StrCat("constant_", unnamed_++) : name;
  for (int64_t attempt = 0;; ++attempt) {
    const std::string candidate = attempt == 0 ? stem : absl::StrCat(stem, "_", attempt);
    if (const auto found = weights_.find(candidate); found != weights_.end()) {
      if (AreSame(found->second.tensor, tensor)) return *found;
    } else if (!reserved_.contains(candidate)) {
      const bool narrows = fp16_ && tensor.dtype() == DataType::kFloat32;
      return *weights_
                  .emplace(candidate, narrows ? Narrowed(tensor) : Weight{tensor, tensor.dtype()})
                  .first;
    }
  }
}

}  // namespace skiff
