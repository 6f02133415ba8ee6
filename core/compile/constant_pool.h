#ifndef SKIFF_CORE_COMPILE_CONSTANT_POOL_H_
#define SKIFF_CORE_COMPILE_CONSTANT_POOL_H_

#include <string_view>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "core/graph/graph.h"

namespace skiff {

// Gives constants with equal elements one storage, across all the graphs that it is shown. It keeps
// that storage alive.
class ConstantPool {
 public:
  void Share(Graph& graph);

 private:
  void Share(DenseTensor& constant);

  absl::flat_hash_map<std::pair<DataType, std::string_view>, DenseTensor> by_contents_;
  // Where those are, so that they are not read again.
  absl::flat_hash_set<const std::byte*> addresses_;
};

}  // namespace skiff

#endif  // SKIFF_CORE_COMPILE_CONSTANT_POOL_H_
