#include "core/ops/shapes/pictures.h"

#include "core/base/arithmetic.h"
#include "core/base/status.h"

namespace skiff {
namespace {

absl::Status CheckLayout(IntList layout, int64_t bytes) {
  const int64_t width = layout[4];
  const int64_t height = layout[5];
  absl::int128 first = layout[0];
  absl::int128 last = first;
  for (const auto& [step, size] : {std::pair(layout[1], width), std::pair(layout[2], height),
                                   std::pair(layout[3], int64_t{3})}) {
    (step < 0 ? first : last) +=
        absl::int128(step) * (std::clamp(size, int64_t{1}, kMaxElements) - 1);
  }
  const auto is_size = [](int64_t size) { return size > 0 && size <= kMaxElements; };
  if (is_size(width) && is_size(height) && first >= 0 && last < bytes) return absl::OkStatus();
  return InvalidArgument("the layout ", ToString(layout), " is no picture within ", bytes,
                         " bytes");
}

template <class Sampling>
absl::Status SetShapeOfSamples(const auto& args) {
  SKIFF_RETURN_IF_ERROR(CheckLayout(args.layout, args.bytes.size()));
  const TensorView& samplings = args.samplings;
  const int64_t fields = sizeof(Sampling) / samplings.element_size();
  if (samplings.dim(1) != fields)
    return InvalidArgument("a sampling has ", fields, " numbers, not ", samplings.dim(1));
  return SetShape(args.out, Shape{samplings.dim(0), 3, args.height, args.width});
}

}  // namespace

absl::Status CutPictureShape(const CutPictureArgs& args) {
  return SetShapeOfSamples<BoxSampling>(args);
}

absl::Status ScalePictureShape(const ScalePictureArgs& args) {
  return SetShapeOfSamples<AreaSampling>(args);
}

}  // namespace skiff
