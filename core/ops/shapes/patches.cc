#include "core/ops/shapes/patches.h"

#include <string_view>

#include "core/base/arithmetic.h"
#include "core/base/status.h"

namespace skiff {
namespace {

// The paddings are those before each axis and then, if they differ, those after.
template <class Args>
absl::StatusOr<Patches> Slide(const Args& args, IntList image, IntList kernel) {
  const IntList after = args.paddings.last(2);
  const auto window = [&](int axis) {
    return Window{image[axis],          kernel[axis],        args.strides[axis],
                  args.dilations[axis], args.paddings[axis], after[axis]};
  };
  Patches patches{window(0), window(1)};
  SKIFF_RETURN_IF_ERROR(patches.rows.Slide());
  SKIFF_RETURN_IF_ERROR(patches.columns.Slide());
  SKIFF_RETURN_IF_ERROR(CheckShape({patches.rows.output, patches.columns.output}));
  return patches;
}

absl::Status ExpectShape(std::string_view name, const TensorView& tensor, const Shape& shape) {
  if (tensor.shape() == shape) return absl::OkStatus();
  return InvalidArgument("input '", name, "' has shape ", ToString(tensor.shape()), ", not ",
                         ToString(shape));
}

}  // namespace

absl::StatusOr<Patches> PatchesOf(const UnfoldArgs& args) {
  return Slide(args, SpatialSize(args.x, DataFormat::kNchw), args.kernel_sizes);
}

absl::StatusOr<Patches> PatchesOf(const FoldArgs& args) {
  return Slide(args, args.output_sizes, args.kernel_sizes);
}

absl::StatusOr<Patches> PatchesOf(const DeformableColumnsArgs& args) {
  return Slide(args, SpatialSize(args.x, DataFormat::kNhwc),
               SpatialSize(args.filter, DataFormat::kNchw));
}

absl::StatusOr<Window> DepthWindowOf(const StackDepthTapsArgs& args) {
  if (args.filter.empty())
    return InvalidArgument("filter ", ToString(args.filter.shape()), " is empty");
  Window window{args.x.dim(1), args.filter.dim(2), args.strides[0], args.dilations[0]};
  window.Pad(args.paddings, args.padding_algorithm, 0, 3);
  SKIFF_RETURN_IF_ERROR(args.transposed ? window.Spread(args.output_padding, args.output_size, 0)
                                        : window.Slide());
  return window;
}

absl::Status UnfoldShape(const UnfoldArgs& args) {
  SKIFF_ASSIGN_OR_RETURN(const Patches patches, PatchesOf(args));
  const int64_t length = SaturatingProduct({args.x.dim(1), patches.taps()});
  return SetShape(args.out, Shape{args.x.dim(0), length, patches.count()});
}

absl::Status FoldShape(const FoldArgs& args) {
  SKIFF_ASSIGN_OR_RETURN(const Patches patches, PatchesOf(args));
  if (args.x.dim(1) % patches.taps() != 0 || args.x.dim(2) != patches.count()) {
    return InvalidArgument("columns of shape ", ToString(args.x.shape()), " do not fill ",
                           patches.count(), " windows of size ", ToString(args.kernel_sizes));
  }
  return SetShape(args.out, Shape{args.x.dim(0), args.x.dim(1) / patches.taps(), patches.rows.input,
                                  patches.columns.input});
}

absl::Status DeformableColumnsShape(const DeformableColumnsArgs& args) {
  SKIFF_ASSIGN_OR_RETURN(const Patches patches, PatchesOf(args));
  const int64_t batch = args.x.dim(0);
  const int64_t channels = args.x.dim(3);
  if (channels == 0 || channels % args.deformable_groups != 0) {
    return InvalidArgument(channels, " channels cannot be cut into ", args.deformable_groups,
                           " deformable groups");
  }
  const auto per_tap = [&](int64_t numbers) {
    return Shape{batch, SaturatingProduct({args.deformable_groups, patches.taps(), numbers}),
                 patches.rows.output, patches.columns.output};
  };
  SKIFF_RETURN_IF_ERROR(ExpectShape("offset", args.offset, per_tap(2)));
  if (args.mask != nullptr) SKIFF_RETURN_IF_ERROR(ExpectShape("mask", *args.mask, per_tap(1)));
  return SetShape(args.out, Shape{batch, patches.rows.output, patches.columns.output,
                                  SaturatingProduct({channels, patches.taps()})});
}

absl::Status StackDepthTapsShape(const StackDepthTapsArgs& args) {
  SKIFF_ASSIGN_OR_RETURN(const Window depth, DepthWindowOf(args));
  Shape shape = args.x.shape();
  shape[1] = depth.output;
  shape[4] = SaturatingProduct({shape[4], depth.kernel});
  return SetShape(args.out, shape);
}

}  // namespace skiff
