#ifndef SKIFF_CORE_OPS_SHAPES_FOURIER_H_
#define SKIFF_CORE_OPS_SHAPES_FOURIER_H_

#include "generated/args/signal.h"

namespace skiff {

// The number of terms along the last of the axes, which the shape function has checked.
int64_t LengthOf(const FourierArgs& args);

}  // namespace skiff

#endif  // SKIFF_CORE_OPS_SHAPES_FOURIER_H_
