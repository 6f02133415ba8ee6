#include <algorithm>

#include "core/device/cpu_context.h"
#include "core/ops/shapes/gradient.h"

namespace skiff {
namespace {

// In this class, the filter or its gradient is laid out as [tap][output channel][input of its
// group], so that each inner loop runs over consecutive elements.
template <class T>
class ConvolutionGradient {
 public:
  ConvolutionGradient(const ConvolutionGradArgs& args, const ConvGeometry& geometry, T* taps)
      : args_(args), g_(geometry), taps_(taps) {}

  void OfImages(const CpuContext& context) const {
    ForEachWeight([&](int64_t stored, T& tap) { tap = args_.filter.data<T>()[stored]; });
    std::fill_n(args_.out.data<T>(), args_.out.size(), 0);
    context.ParallelFor(g_.batch, products_per_tap() * tap_count(), [&](int64_t image) {
      for (int64_t tap = 0; tap < tap_count(); ++tap) {
        ForEachProduct(image, tap, [&](T gradient, int64_t source, const T* weights) {
          AddScaled(weights, gradient, args_.out.data<T>() + source);
        });
      }
    });
  }

  void OfFilter(const CpuContext& context) const {
    std::fill_n(taps_, args_.filter.size(), 0);
    context.ParallelFor(tap_count(), products_per_tap() * g_.batch, [&](int64_t tap) {
      for (int64_t image = 0; image < g_.batch; ++image) {
        ForEachProduct(image, tap, [&](T gradient, int64_t source, T* sums) {
          AddScaled(args_.x.data<T>() + source, gradient, sums);
        });
      }
    });
    ForEachWeight([&](int64_t stored, T& tap) { args_.out.data<T>()[stored] = tap; });
  }

 private:
  int64_t tap_count() const { return g_.rows.kernel * g_.columns.kernel; }
  int64_t products_per_tap() const {
    return g_.rows.output * g_.columns.output * g_.out_channels * inputs_;
  }

  void AddScaled(const T* from, T factor, T* to) const {
    for (int64_t k = 0; k < inputs_; ++k) to[k] += factor * from[k];
  }

  // Calls `visit(its index in the filter, its index in taps_)`.
  void ForEachWeight(const auto& visit) const {
    for (int64_t i = 0; i < args_.filter.size(); ++i) {
      const int64_t k = i % inputs_;
      const int64_t channel = i / inputs_ % g_.out_channels;
      const int64_t pair = args_.transposed
                               ? (channel / outputs_ * inputs_ + k) * outputs_ + channel % outputs_
                               : channel * inputs_ + k;
      visit(pair * tap_count() + i / (inputs_ * g_.out_channels), taps_[i]);
    }
  }

  // Calls `visit(a result's gradient, the offset of the inputs that the tap gave it, their
  // weights)`.
  void ForEachProduct(int64_t image, int64_t tap, const auto& visit) const {
    const int64_t pixels = g_.rows.output * g_.columns.output;
    for (int64_t pixel = 0; pixel < pixels; ++pixel) {
      const int64_t row =
          g_.rows.Source(pixel / g_.columns.output, tap / g_.columns.kernel, args_.transposed);
      const int64_t column =
          g_.columns.Source(pixel % g_.columns.output, tap % g_.columns.kernel, args_.transposed);
      if (row < 0 || column < 0) continue;
      int64_t source = ((image * g_.rows.input + row) * g_.columns.input + column) * g_.in_channels;
      const T* gradient = args_.result_grad.data<T>() + (image * pixels + pixel) * g_.out_channels;
      T* weights = taps_ + tap * g_.out_channels * inputs_;
      for (int64_t group = 0; group < g_.groups; ++group, source += inputs_) {
        for (int64_t k = 0; k < outputs_; ++k, weights += inputs_)
          visit(*gradient++, source, weights);
      }
    }
  }

  const ConvolutionGradArgs& args_;
  const ConvGeometry& g_;
  T* taps_;
  // The channels of one group.
  const int64_t inputs_ = g_.in_channels / g_.groups;
  const int64_t outputs_ = g_.out_channels / g_.groups;
};

}  // namespace

absl::Status ConvolutionGradCpu(CpuContext& context, const ConvolutionGradArgs& args) {
  SKIFF_ASSIGN_OR_RETURN(const ConvGeometry geometry, GeometryOf(args));
  SKIFF_ASSIGN_OR_RETURN(void* taps, context.Scratch<std::byte>(args.filter.byte_size()));
  VisitAmong<float, double>(args.x.dtype(), [&]<class T> {
    const ConvolutionGradient<T> gradient(args, geometry, static_cast<T*>(taps));
    args.of_filter ? gradient.OfFilter(context) : gradient.OfImages(context);
  });
  return absl::OkStatus();
}

}  // namespace skiff
