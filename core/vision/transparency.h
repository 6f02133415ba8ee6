#ifndef SKIFF_CORE_VISION_TRANSPARENCY_H_
#define SKIFF_CORE_VISION_TRANSPARENCY_H_

#include "picture.h"

namespace skiff::vision {

// Puts a new picture of four bytes to a pixel on white, black or a grey: the first that hides none
// of its strokes, or else the one that hides fewest.
void Flatten(Picture& picture, const CallLimits& limits);

}  // namespace skiff::vision

#endif  // SKIFF_CORE_VISION_TRANSPARENCY_H_
