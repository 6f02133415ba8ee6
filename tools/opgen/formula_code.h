#ifndef SKIFF_TOOLS_OPGEN_FORMULA_CODE_H_
#define SKIFF_TOOLS_OPGEN_FORMULA_CODE_H_

#include <string>

#include "core/ops/op_spec.h"

namespace skiff::opgen {

// An element-wise op's formula as a C++ expression over its inputs, its attributes and a class M,
// which supplies the arithmetic: for one element, or for a vector of them.
std::string FormulaCode(const OpSpec& op);

// Whether the op takes float32, and the vector arithmetic has all that it uses.
bool Vectorizes(const OpSpec& op);

}  // namespace skiff::opgen

#endif  // SKIFF_TOOLS_OPGEN_FORMULA_CODE_H_
