// Boxes of fixed sizes around each cell of a feature map.

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/backends/cpu/detection/box.h"
#include "core/device/cpu_context.h"
#include "core/ops/shapes/detection.h"

namespace skiff {
namespace {

struct Extent {
  double width;
  double height;
};

// Fills `boxes` with `make(row, column, kind)` for each cell of the feature map `input`, and
// `variances_out` with copies of `variances`.
void FillGrid(const TensorView& input, const MutableTensorView& boxes,
              const MutableTensorView& variances_out, FloatList variances, const auto& make) {
  VisitAmong<float, double>(boxes.dtype(), [&]<class T>() {
    const int64_t kinds = boxes.size() / 4 / (input.dim(2) * input.dim(3));
    for (int64_t i = 0; i < boxes.size() / 4; ++i) {
      const int64_t row = i / kinds / input.dim(3);
      const int64_t column = i / kinds % input.dim(3);
      const Box<double> box =
          make(static_cast<double>(row), static_cast<double>(column), i % kinds);
      Box<T>{static_cast<T>(box.left), static_cast<T>(box.top), static_cast<T>(box.right),
             static_cast<T>(box.bottom)}
          .Store(boxes.data<T>(), i);
      for (int j = 0; j < 4; ++j) variances_out.data<T>()[4 * i + j] = static_cast<T>(variances[j]);
    }
  });
}

Extent ExtentOf(const TensorView& images) {
  return {static_cast<double>(images.dim(3)), static_cast<double>(images.dim(2))};
}

// In the image's pixels.
Extent CellOf(const auto& args) {
  if (args.step_w != 0 && args.step_h != 0) return {args.step_w, args.step_h};
  const Extent image = ExtentOf(args.image);
  const Extent grid = ExtentOf(args.input);
  return {image.width / grid.width, image.height / grid.height};
}

// Sets the boxes of a cell whose middle is the origin. Their grid lies on whole pixels.
void PlaceDensely(const DensityPriorBoxArgs& args, Extent cell, Box<double>* boxes) {
  const double side = std::trunc((cell.width + cell.height) / 2);
  for (size_t i = 0; const int64_t density : args.densities) {
    const double size = args.fixed_sizes[i++];
    const double gap = std::trunc(side / static_cast<double>(density));
    const auto middle = [&](int64_t step) {
      return (static_cast<double>(step) + 0.5) * gap - side / 2;
    };
    for (const double ratio : args.fixed_ratios) {
      for (int64_t place = 0; place < density * density; ++place) {
        *boxes++ = Box<double>::Around(middle(place % density), middle(place / density),
                                       size * std::sqrt(ratio), size / std::sqrt(ratio));
      }
    }
  }
}

std::vector<Extent> PriorExtents(const PriorBoxArgs& args) {
  const std::vector<float> ratios = PriorAspectRatios(args);
  std::vector<Extent> extents;
  for (size_t i = 0; i < args.min_sizes.size(); ++i) {
    const double size = args.min_sizes[i];
    const int64_t second = std::ssize(extents) + 1;
    for (const double ratio : ratios) {
      extents.push_back({size * std::sqrt(ratio), size / std::sqrt(ratio)});
    }
    if (args.max_sizes.empty()) continue;
    const double side = std::sqrt(size * args.max_sizes[i]);
    extents.insert(args.min_max_aspect_ratios_order ? extents.begin() + second : extents.end(),
                   {side, side});
  }
  return extents;
}

// A box of whole pixels with about the area of a cell, scaled. It is rounded from float32, in
// which a ratio such as 0.7 can give an exact tie.
Extent AnchorExtent(const AnchorGeneratorArgs& args, int64_t kind) {
  const int64_t sizes = std::ssize(args.anchor_sizes);
  const auto ratio = static_cast<float>(args.aspect_ratios[kind / sizes]);
  const double size = args.anchor_sizes[kind % sizes];
  const float width =
      std::round(std::sqrt(static_cast<float>(args.stride[0] * args.stride[1]) / ratio));
  return {size / args.stride[0] * width, size / args.stride[1] * std::round(width * ratio)};
}

}  // namespace

absl::Status PriorBoxCpu(CpuContext& /*context*/, const PriorBoxArgs& args) {
  const std::vector<Extent> extents = PriorExtents(args);
  const Extent image = ExtentOf(args.image);
  const Extent step = CellOf(args);
  FillGrid(args.input, args.out, args.var, args.variances,
           [&](double row, double column, int64_t kind) {
             const auto box = Box<double>::Around((column + args.offset) * step.width / image.width,
                                                  (row + args.offset) * step.height / image.height,
                                                  extents[kind].width / image.width,
                                                  extents[kind].height / image.height);
             return args.clip ? box.Clipped(1, 1) : box;
           });
  return absl::OkStatus();
}

absl::Status DensityPriorBoxCpu(CpuContext& context, const DensityPriorBoxArgs& args) {
  const Extent image = ExtentOf(args.image);
  const Extent cell = CellOf(args);
  const int64_t kinds = args.boxes.size() / 4 / (args.input.dim(2) * args.input.dim(3));
  SKIFF_ASSIGN_OR_RETURN(Box<double> * in_cell, context.Scratch<Box<double>>(kinds));
  PlaceDensely(args, cell, in_cell);
  FillGrid(args.input, args.boxes, args.variances_out, args.variances,
           [&](double row, double column, int64_t kind) {
             const double x = (column + args.offset) * cell.width;
             const double y = (row + args.offset) * cell.height;
             const Box<double> box = {std::max((x + in_cell[kind].left) / image.width, 0.0),
                                      std::max((y + in_cell[kind].top) / image.height, 0.0),
                                      std::min((x + in_cell[kind].right) / image.width, 1.0),
                                      std::min((y + in_cell[kind].bottom) / image.height, 1.0)};
             return args.clip ? box.Clipped(1, 1) : box;
           });
  return absl::OkStatus();
}

absl::Status AnchorGeneratorCpu(CpuContext& context, const AnchorGeneratorArgs& args) {
  SKIFF_ASSIGN_OR_RETURN(Extent * extents, context.Scratch<Extent>(args.anchors.dim(2)));
  for (int64_t kind = 0; kind < args.anchors.dim(2); ++kind) {
    extents[kind] = AnchorExtent(args, kind);
  }
  FillGrid(args.input, args.anchors, args.variances_out, args.variances,
           [&](double row, double column, int64_t kind) {
             return Box<double>::Around(
                 column * args.stride[0] + args.offset * (args.stride[0] - 1),
                 row * args.stride[1] + args.offset * (args.stride[1] - 1), extents[kind].width - 1,
                 extents[kind].height - 1);
           });
  return absl::OkStatus();
}

}  // namespace skiff
