#ifndef SKIFF_CORE_OPS_SHAPES_DETECTION_H_
#define SKIFF_CORE_OPS_SHAPES_DETECTION_H_

#include <vector>

#include "generated/args/detection.h"

namespace skiff {

// The ratios of width to height of the boxes for each minimum size. The first is 1.
std::vector<float> PriorAspectRatios(const PriorBoxArgs& args);

}  // namespace skiff

#endif  // SKIFF_CORE_OPS_SHAPES_DETECTION_H_
