#include "core/compile/constant_pool.h"

namespace skiff {

void ConstantPool::Share(Graph& graph) {
  for (Value& value : graph.values) {
    if (value.constant) Share(*value.constant);
  }
  for (Node& node : graph.nodes) {
    for (Graph& body : node.bodies) Share(body);
  }
}

void ConstantPool::Share(DenseTensor& constant) {
  if (constant.empty() || addresses_.contains(constant.bytes())) return;
  const std::string_view contents(reinterpret_cast<const char*>(constant.bytes()),
                                  constant.byte_size());
  const DenseTensor& first =
      by_contents_.try_emplace({constant.dtype(), contents}, constant).first->second;
  addresses_.insert(first.bytes());
  constant = DenseTensor(constant.dtype(), constant.shape(), first.bytes(), first.owner());
}

}  // namespace skiff
