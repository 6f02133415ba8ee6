#include <algorithm>

#include "core/device/cpu_context.h"
#include "core/ops/shapes/gradient.h"

namespace skiff {
namespace {

// Spreads the gradient of one result over its window. `x` and `out` point at its channel.
template <class T>
void Spread(T gradient, PoolingType type, const Images& images, const PoolAxis::Cell& rows,
            const PoolAxis::Cell& columns, const T* x, T* out) {
  int64_t best = -1;
  for (int64_t row = rows.begin; row < rows.end; ++row) {
    for (int64_t column = columns.begin; column < columns.end; ++column) {
      const int64_t at = (row * images.width + column) * images.channels;
      if (type == PoolingType::kAvg)
        out[at] += gradient / static_cast<T>(rows.divisor * columns.divisor);
      if (best < 0 || x[at] > x[best]) best = at;
    }
  }
  if (type == PoolingType::kMax && best >= 0) out[best] += gradient;
}

}  // namespace

absl::Status Pool2dGradCpu(CpuContext& context, const Pool2dGradArgs& args) {
  SKIFF_ASSIGN_OR_RETURN(const PoolAxes axes, AxesOf(args));
  const Images images = Images::Of(args.x, args.data_format);
  const int64_t size = args.x.size() / images.count;
  VisitAmong<float, double>(args.x.dtype(), [&]<class T> {
    context.ParallelFor(images.count, 4 * size, [&](int64_t image) {
      const T* gradient =
          args.result_grad.data<T>() + image * (args.result_grad.size() / images.count);
      T* out = args.out.data<T>() + image * size;
      std::fill_n(out, size, 0);
      for (int64_t row = 0; row < axes[0].window.output; ++row) {
        for (int64_t column = 0; column < axes[1].window.output; ++column) {
          for (int64_t channel = 0; channel < images.channels; ++channel) {
            Spread(*gradient++, args.pooling_type, images, axes[0][row], axes[1][column],
                   args.x.data<T>() + image * size + channel, out + channel);
          }
        }
      }
    });
  });
  return absl::OkStatus();
}

}  // namespace skiff
