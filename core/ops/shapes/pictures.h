#ifndef SKIFF_CORE_OPS_SHAPES_PICTURES_H_
#define SKIFF_CORE_OPS_SHAPES_PICTURES_H_

#include <algorithm>

#include "core/base/pixel_sampling.h"
#include "generated/args/image.h"

namespace skiff {

// For `cut_picture` and `scale_picture`, whose arguments have passed their shape function.
template <class Args>
PictureInput PictureInputOf(const Args& args) {
  const IntList layout = args.layout;
  PictureInput input{.grid = {args.bytes.template data<uint8_t>() + layout[0],
                              layout[1],
                              layout[2],
                              layout[3],
                              layout[4],
                              layout[5],
                              {}},
                     .is_bgr = args.bgr,
                     .gain = {},
                     .bias = {}};
  for (int c = 0; c < 3; ++c) {
    input.grid.outside[c] = static_cast<uint8_t>(args.outside[c]);
    input.gain[c] = static_cast<float>(args.gain[c]);
    input.bias[c] = static_cast<float>(args.bias[c]);
  }
  return input;
}

}  // namespace skiff

#endif  // SKIFF_CORE_OPS_SHAPES_PICTURES_H_
