#ifndef SKIFF_CORE_BACKENDS_CPU_ELEMENTWISE_FUNCTION_ROWS_H_
#define SKIFF_CORE_BACKENDS_CPU_ELEMENTWISE_FUNCTION_ROWS_H_

#include "core/backends/cpu/elementwise/row.h"

namespace skiff {

// One of kFormulaFunctions by itself, on elements of `dtype`, among which a truth is 0 or 1. The
// function must take that dtype. For the 16-bit floats, the elements are float32.
Row FindFunctionRow(int function, DataType dtype);

}  // namespace skiff

#endif  // SKIFF_CORE_BACKENDS_CPU_ELEMENTWISE_FUNCTION_ROWS_H_
