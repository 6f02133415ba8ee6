#ifndef SKIFF_TOOLS_OPGEN_FORMULA_H_
#define SKIFF_TOOLS_OPGEN_FORMULA_H_

#include <string>

#include "absl/status/statusor.h"
#include "core/ops/op_spec.h"

namespace skiff::opgen {

struct Formula {
  // A C++ expression over the op's inputs and attributes and a class M, which supplies the
  // arithmetic: for one element, or for a vector of them.
  std::string code;
  // Whether the vector arithmetic has all that the formula uses, for float32.
  bool vectorizes = false;
};

// Checks the types in an element-wise op's expression, and translates it.
absl::StatusOr<Formula> TranslateFormula(const OpSpec& op);

}  // namespace skiff::opgen

#endif  // SKIFF_TOOLS_OPGEN_FORMULA_H_
