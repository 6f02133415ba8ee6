#ifndef SKIFF_OPERATOR_H_
#define SKIFF_OPERATOR_H_

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "skiff/export.h"
#include "skiff/model.h"
#include "skiff/place.h"
#include "skiff/scope.h"

namespace skiff {

// An enum is given by its name in the op reference.
using Attribute = std::variant<bool, int64_t, double, std::string, DataType, std::vector<int64_t>,
                               std::vector<double>, std::vector<std::string>>;

// One op, in the names of the op reference: "add", with slots "x", "y" and "out". A type that only
// .pdmodel files use, or a slot that starts with a capital, means that all the names are those of
// .pdmodel files: "elementwise_add", with "X", "Y" and "Out".
struct OpDesc {
  // The names of the variables in each slot.
  using Slots = std::map<std::string, std::vector<std::string>>;

  std::string type;
  // An attribute that may be a tensor can be given here.
  Slots inputs = {};
  // Those that are not wanted can be left out.
  Slots outputs = {};
  std::map<std::string, Attribute> attributes = {};
};

// An op that reads and writes the variables of a Scope. Copies are cheap. Any number of threads may
// use it at once. It is compiled once for each place, and each set of input dtypes and ranks.
class SKIFF_API Operator {
 public:
  // Throws kNotFound if there is no such op, and kInvalidArgument, naming the op and the slot or
  // attribute, if one is unknown, missing or wrong.
  explicit Operator(OpDesc desc);

  // There are no moves, so that no Operator is ever without an op.
  Operator(const Operator&) = default;
  Operator& operator=(const Operator&) = default;

  // As it was given.
  const OpDesc& desc() const;
  // The op's name in the op reference.
  const std::string& name() const;

  // The tensors that Run would write, in the order of the op's outputs. It writes nothing, and
  // computes nothing but the values that shapes depend on. Throws as Run does on unsuitable inputs.
  std::vector<TensorInfo> InferShapes(const Scope& scope) const;

  // Runs on `place`, wherever the inputs are, and sets the outputs in `scope` itself, as new
  // tensors on `place`. Throws kNotFound if an input is not in the scope, and kInvalidArgument if
  // it does not suit the op. A run that throws sets nothing.
  void Run(Scope& scope, Place place = {}) const;

  // "scale(x = a; bias = 1.5) -> (out = b)". With a scope, each variable has its dtype and shape.
  std::string DebugString() const;
  std::string DebugString(const Scope& scope) const;

 private:
  struct Impl;

  std::shared_ptr<const Impl> impl_;
};

}  // namespace skiff

#endif  // SKIFF_OPERATOR_H_
