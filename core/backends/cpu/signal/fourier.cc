#include "core/ops/shapes/fourier.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <complex>
#include <numbers>

#include "core/backends/cpu/reduction/lines.h"

namespace skiff {
namespace {

using Complex = std::complex<double>;

// Without the library's care for infinities, which makes each product a call.
Complex Times(Complex a, Complex b) {
  return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
}

Complex Turned(int64_t steps, int64_t steps_in_turn) {
  return std::polar(
      1.0, -2 * std::numbers::pi * static_cast<double>(steps) / static_cast<double>(steps_in_turn));
}

// The forward transform of one length, with its tables in scratch memory. Bluestein's method turns
// a length that is no power of two into a convolution of one that is.
class Transform {
 public:
  explicit Transform(int64_t length)
      : length_(length),
        room_(static_cast<int64_t>(
            std::bit_ceil<uint64_t>(std::has_single_bit<uint64_t>(length) ? length : 2 * length))) {
  }

  absl::Status Prepare(CpuContext& context) {
    SKIFF_ASSIGN_OR_RETURN(roots_, context.Scratch<Complex>(room_));
    for (int64_t i = 0; i < room_ / 2; ++i) roots_[i] = Turned(i, room_);
    if (room_ == length_) return absl::OkStatus();
    SKIFF_ASSIGN_OR_RETURN(chirp_, context.Scratch<Complex>(length_));
    SKIFF_ASSIGN_OR_RETURN(filter_, context.Scratch<Complex>(room_));
    std::fill_n(filter_, room_, Complex());
    for (int64_t i = 0, square = 0; i < length_; square = (square + 2 * i++ + 1) % (2 * length_)) {
      chirp_[i] = Turned(square, 2 * length_);
      filter_[i] = filter_[(room_ - i) % room_] = std::conj(chirp_[i]) / static_cast<double>(room_);
    }
    RunButterflies(filter_);
    return absl::OkStatus();
  }

  // How many numbers Run needs.
  int64_t room() const { return room_; }

  // In place. What follows the signal in `x` must be zeros.
  void Run(Complex* x) const {
    if (room_ == length_) return RunButterflies(x);
    for (int64_t i = 0; i < length_; ++i) x[i] = Times(x[i], chirp_[i]);
    RunButterflies(x);
    for (int64_t i = 0; i < room_; ++i) x[i] = std::conj(Times(x[i], filter_[i]));
    RunButterflies(x);
    for (int64_t i = 0; i < length_; ++i) x[i] = Times(std::conj(x[i]), chirp_[i]);
  }

 private:
  void RunButterflies(Complex* x) const {
    for (int64_t i = 1, mirrored = 0; i < room_; ++i) {
      int64_t bit = room_;
      do {
        mirrored ^= bit /= 2;
      } while ((mirrored & bit) == 0);
      if (i < mirrored) std::swap(x[i], x[mirrored]);
    }
    for (int64_t half = 1, step = room_ / 2; half < room_; half *= 2, step /= 2) {
      for (Complex* block = x; block < x + room_; block += 2 * half) {
        for (int64_t i = 0; i < half; ++i) {
          const Complex odd = Times(block[half + i], roots_[i * step]);
          block[half + i] = block[i] - odd;
          block[i] += odd;
        }
      }
    }
  }

  int64_t length_;
  int64_t room_;
  Complex* roots_ = nullptr;
  Complex* chirp_ = nullptr;
  Complex* filter_ = nullptr;
};

// Transforms one axis. Each tensor has one part or two on its last axis, and they may be the same.
template <class T>
absl::Status TransformAxis(CpuContext& context, const FourierArgs& args, int axis, int64_t length,
                           bool is_half, const TensorView& x, const MutableTensorView& out) {
  Transform transform(length);
  SKIFF_RETURN_IF_ERROR(transform.Prepare(context));
  SKIFF_ASSIGN_OR_RETURN(const auto work, context.ScratchPerThread<Complex>(transform.room()));
  AxisSplit split = SplitAtAxis(out.shape(), axis);
  split.inner /= out.dim(-1);
  const int64_t terms = std::min(x.dim(axis), is_half ? length / 2 + 1 : length);
  const double gain = std::pow(length, -args.power);
  const double sign = args.inverse ? -1 : 1;
  ForEachLine(context, split, 100, [&](const Line& line, int thread) {
    Complex* z = work[thread];
    std::fill_n(z, transform.room(), Complex());
    for (int64_t i = 0; i < terms; ++i) {
      const T* parts = x.data<T>() + line.offset(i, x.dim(axis)) * x.dim(-1);
      z[i] = {parts[0], x.dim(-1) == 2 ? sign * parts[1] : 0};
      // A term's mirror image would add as much again to the real part of the result.
      if (is_half && i > 0 && 2 * i < length) z[i] *= 2;
    }
    transform.Run(z);
    for (int64_t i = 0; i < split.size; ++i) {
      T* parts = out.data<T>() + line.offset(i, split.size) * out.dim(-1);
      parts[0] = static_cast<T>(gain * z[i].real());
      if (out.dim(-1) == 2) parts[1] = static_cast<T>(gain * sign * z[i].imag());
    }
  });
  return absl::OkStatus();
}

// The last of the axes comes first, since only it changes the shape.
template <class T>
absl::Status TransformAll(CpuContext& context, const FourierArgs& args) {
  MutableTensorView between = args.out;
  if (args.from_half && args.axes.size() > 1) {
    Shape shape = args.out.shape();
    shape.back() = 2;
    SKIFF_ASSIGN_OR_RETURN(T * pairs, context.Scratch<T>(2 * args.out.size()));
    between = MutableTensorView(args.out.dtype(), shape, pairs);
  }
  for (size_t i = args.axes.size(); i-- > 0;) {
    const bool is_first = i + 1 == args.axes.size();
    const int axis = static_cast<int>((args.axes[i] + args.x.rank()) % args.x.rank());
    SKIFF_RETURN_IF_ERROR(TransformAxis<T>(
        context, args, axis, is_first ? LengthOf(args) : between.dim(axis),
        is_first && args.from_half, is_first ? args.x : between, i == 0 ? args.out : between));
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status FourierCpu(CpuContext& context, const FourierArgs& args) {
  return VisitAmong<float, double>(args.x.dtype(),
                                   [&]<class T> { return TransformAll<T>(context, args); });
}

}  // namespace skiff
