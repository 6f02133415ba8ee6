#include "core/ops/shapes/pool_windows.h"

#include <algorithm>

#include "core/base/arithmetic.h"
#include "core/base/status.h"
#include "core/base/text.h"

namespace skiff {

absl::StatusOr<Windows> WindowsOf(const PoolWindowsArgs& args) {
  const size_t axes = args.kernel_shape.size();
  const auto fits = [](IntList list, size_t length) {
    return list.empty() || list.size() == length;
  };
  if (axes + 2 != args.x.shape().size() || !fits(args.strides, axes) ||
      !fits(args.dilations, axes) || !fits(args.pads, 2 * axes)) {
    return InvalidArgument("the input, the strides, the dilations and the pads must all suit a ",
                           "window of shape ", ToString(args.kernel_shape));
  }
  Windows windows;
  for (size_t axis = 0; axis < axes; ++axis) {
    Window window{.input = args.x.shape()[2 + axis],
                  .kernel = args.kernel_shape[axis],
                  .stride = args.strides.empty() ? 1 : args.strides[axis],
                  .dilation = args.dilations.empty() ? 1 : args.dilations[axis]};
    if (args.auto_pad.starts_with("SAME")) {
      const int64_t total =
          std::max<int64_t>((DivideRoundingUp(window.input, window.stride) - 1) * window.stride +
                                window.extent() - window.input,
                            0);
      window.pad_before = (total + (args.auto_pad == "SAME_LOWER" ? 1 : 0)) / 2;
      window.pad_after = total - window.pad_before;
    } else if (args.auto_pad != "VALID" && !args.pads.empty()) {
      window.pad_before = args.pads[axis];
      window.pad_after = args.pads[axes + axis];
    }
    SKIFF_RETURN_IF_ERROR(window.Slide(args.ceil_mode));
    if (args.ceil_mode && window.start(window.output - 1) >= window.input) --window.output;
    windows.push_back(window);
  }
  return windows;
}

absl::Status PoolWindowsShape(const PoolWindowsArgs& args) {
  if (args.kind != "max" && args.kind != "avg" && args.kind != "lp") {
    return InvalidArgument("there is no pooling of kind ", Quoted(args.kind));
  }
  SKIFF_ASSIGN_OR_RETURN(const Windows windows, WindowsOf(args));
  Shape shape = {args.x.dim(0), args.x.dim(1)};
  for (const Window& window : windows) shape.push_back(window.output);
  args.indices.set_shape(shape);
  return SetShape(args.out, shape);
}

}  // namespace skiff
