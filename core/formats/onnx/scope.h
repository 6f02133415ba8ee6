#ifndef SKIFF_CORE_FORMATS_ONNX_SCOPE_H_
#define SKIFF_CORE_FORMATS_ONNX_SCOPE_H_

#include <string_view>

#include "absl/container/flat_hash_map.h"
#include "core/formats/onnx/graph_maker.h"
#include "core/formats/onnx/op_set.h"
#include "core/formats/onnx/tensor_reader.h"

namespace skiff::onnx {

// What all the parts of one import share.
struct Import {
  // Reads each tensor once, however often its function is inlined.
  absl::StatusOr<DenseTensor> Read(const Tensor& stored);

  OpSet ops;
  TensorReader& reader;
  absl::flat_hash_map<const Tensor*, DenseTensor> tensors = {};
  int64_t folding_budget = FoldingBudgetFor(0);
  // How many loops lie around the op at hand.
  int loop_depth = 0;
};

// One inlining of a function. For the model's own program, all of it is empty.
struct Call {
  const Function* function = nullptr;
  absl::flat_hash_map<std::string_view, const Attribute*> attributes = {};
};

// The names that the ops of one program or function see.
class Scope {
 public:
  Scope(Import& import, GraphMaker& maker, const Call& call)
      : import_(import), maker_(maker), call_(call) {}
  // A scope within `outer`, which has the same maker or that of a body.
  Scope(Scope& outer, GraphMaker& maker)
      : import_(outer.import_), maker_(maker), call_(outer.call_), outer_(&outer) {}

  Import& import() const { return import_; }
  GraphMaker& maker() const { return maker_; }
  const Function* function() const { return call_.function; }

  // They are read when an op first needs them.
  absl::Status AddWeights(const Program& program);
  // `id` is kAbsent for an input that a function's caller leaves out. An empty name is ignored.
  void Write(std::string_view name, ValueId id);
  // kAbsent for an empty name. Only with `widens` can it be a weight that comes in a wider dtype.
  absl::StatusOr<ValueId> Read(std::string_view name, bool widens = false);
  // The same, but it must be present.
  absl::StatusOr<ValueId> Require(std::string_view name);

  // The attribute that has the value, which may be a caller's. Null if there is none.
  const Attribute* AttributeOf(const Op& op, std::string_view name) const;
  // None if there is none. A tensor becomes a constant.
  absl::StatusOr<Argument> ValueOf(const Op& op, std::string_view name);

 private:
  struct Named {
    ValueId id = kAbsent;
    const Tensor* weight = nullptr;
  };

  Import& import_;
  GraphMaker& maker_;
  const Call& call_;
  Scope* outer_ = nullptr;
  absl::flat_hash_map<std::string_view, Named> names_;
};

}  // namespace skiff::onnx

#endif  // SKIFF_CORE_FORMATS_ONNX_SCOPE_H_
