// What the public classes hold, for the files of api/ alone.
#ifndef SKIFF_CORE_API_ACCESS_H_
#define SKIFF_CORE_API_ACCESS_H_

#include <memory>
#include <utility>

#include "core/runtime/session.h"
#include "core/tensor/dense_tensor.h"
#include "skiff/model.h"
#include "skiff/tensor.h"

namespace skiff {

struct Tensor::Impl {
  DenseTensor dense;
};

struct TensorAccess {
  static Tensor Wrap(DenseTensor dense) {
    return Tensor(std::make_shared<const Tensor::Impl>(std::move(dense)));
  }
  static const DenseTensor& Dense(const Tensor& tensor);
};

struct Model::Impl {
  std::unique_ptr<Session> session;
  std::vector<TensorInfo> inputs;
  // Shared with results, which may outlive the model.
  std::shared_ptr<const std::vector<TensorInfo>> outputs;
};

struct ModelAccess {
  static Model Compile(Graph graph, const LoadOptions& options);
};

}  // namespace skiff

#endif  // SKIFF_CORE_API_ACCESS_H_
