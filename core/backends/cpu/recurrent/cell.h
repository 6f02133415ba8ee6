#ifndef SKIFF_CORE_BACKENDS_CPU_RECURRENT_CELL_H_
#define SKIFF_CORE_BACKENDS_CPU_RECURRENT_CELL_H_

#include <cstdint>

#include "skiff/enums/rnn_mode.h"

namespace skiff {

// Advances one sequence's state by a step. `from_input` and `from_hidden` are the two products,
// with their biases: `size` numbers for each gate. `memory` is an LSTM's cell state.
void StepCell(RnnMode mode, int64_t size, const float* from_input, const float* from_hidden,
              float* hidden, float* memory);

}  // namespace skiff

#endif  // SKIFF_CORE_BACKENDS_CPU_RECURRENT_CELL_H_
