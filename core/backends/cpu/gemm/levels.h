#ifndef SKIFF_CORE_BACKENDS_CPU_GEMM_LEVELS_H_
#define SKIFF_CORE_BACKENDS_CPU_GEMM_LEVELS_H_

#include "core/backends/cpu/gemm/microkernel.h"

namespace skiff {

// Finds the levels that a packed matrix of floats was made from, and packs those for kExactInt16.
// Returns false unless each column is a step of its own times integers of 8 bits.
//
// The weights themselves show this, in whatever way a format has stored and scaled them.
bool RecoverLevels(const PanelLayout& from, const float* floats, float input_step,
                   const PanelLayout& to, float* integers);

}  // namespace skiff

#endif  // SKIFF_CORE_BACKENDS_CPU_GEMM_LEVELS_H_
