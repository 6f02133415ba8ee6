#ifndef SKIFF_CORE_FORMATS_PADDLE_EXPORT_WEIGHT_TABLE_H_
#define SKIFF_CORE_FORMATS_PADDLE_EXPORT_WEIGHT_TABLE_H_

#include <functional>
#include <map>
#include <string>

#include "absl/container/flat_hash_set.h"
#include "core/tensor/dense_tensor.h"

namespace skiff {

// The weights of a model that is being saved, which all its functions share.
class WeightTable {
 public:
  struct Weight {
    DenseTensor tensor;
    // The dtype in the file.
    DataType stored_as;
    // Why a weight that was to be float16 is not; otherwise empty.
    std::string kept_wide = {};
  };
  using Entry = std::pair<const std::string, Weight>;

  // With `fp16`, float32 weights are stored as float16 if all their values fit.
  explicit WeightTable(bool fp16) : fp16_(fp16) {}

  // No later weight takes this name.
  void Reserve(const std::string& name) { reserved_.insert(name); }

  // The weight has `name`, unless that is empty, reserved, or taken by one with other contents.
  const Entry& Add(const std::string& name, const DenseTensor& tensor);

  // In the order of the file.
  const std::map<std::string, Weight>& weights() const { return weights_; }

 private:
  bool fp16_;
  absl::flat_hash_set<std::string> reserved_;
  std::map<std::string, Weight> weights_;
  int64_t unnamed_ = 0;
};

}  // namespace skiff

#endif  // SKIFF_CORE_FORMATS_PADDLE_EXPORT_WEIGHT_TABLE_H_
