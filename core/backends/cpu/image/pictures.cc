// The definitions that a GPU's kernels are held to. On the host, pipelines use core/vision instead.
#include "core/ops/shapes/pictures.h"

#include "core/device/cpu_context.h"

namespace skiff {
namespace {

template <class Sampling>
absl::Status SamplePicture(CpuContext& context, const auto& args) {
  const PictureInput input = PictureInputOf(args);
  const TensorView& samplings = args.samplings;
  const MutableTensorView& out = args.out;
  context.ParallelFor(samplings.dim(0) * args.height, 100 * args.width, [&](int64_t row) {
    const int64_t image = row / args.height;
    for (int x = 0; x < args.width; ++x) {
      input.Write(samplings.data<Sampling>()[image], x, static_cast<int>(row % args.height),
                  args.width, args.height,
                  out.data<float>() + image * 3 * args.height * args.width);
    }
  });
  return absl::OkStatus();
}

}  // namespace

absl::Status CutPictureCpu(CpuContext& context, const CutPictureArgs& args) {
  return SamplePicture<BoxSampling>(context, args);
}

absl::Status ScalePictureCpu(CpuContext& context, const ScalePictureArgs& args) {
  return SamplePicture<AreaSampling>(context, args);
}

}  // namespace skiff
