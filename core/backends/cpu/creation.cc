#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <random>

#include "absl/functional/function_ref.h"
#include "core/backends/cpu/elementwise/convert.h"
#include "generated/args/creation.h"

namespace skiff {
namespace {

// Sets each element of `out` to `element(index)`, in order.
absl::Status Generate(const MutableTensorView& out, absl::FunctionRef<Scalar(int64_t)> element) {
  VisitDataType(out.dtype(), [&]<class T> {
    for (int64_t i = 0, size = out.size(); i < size; ++i)
      out.data<T>()[i] = ConvertElement<T>(element(i));
  });
  return absl::OkStatus();
}

absl::Status Filled(const MutableTensorView& out, Scalar value) {
  Fill(out, value);
  return absl::OkStatus();
}

// The standard's distributions differ from one library to the next, and its engines do not.
class RandomNumbers {
 public:
  explicit RandomNumbers(int64_t seed) : bits_(seed != 0 ? seed : std::random_device()()) {}

  uint64_t Below(uint64_t limit) { return bits_() % limit; }
  // A uniform number in [0, 1), even once it is rounded to a float.
  double Share() { return static_cast<double>(bits_() >> 40) * 0x1p-24; }
  double Normal() {
    const double radius = std::sqrt(-2 * std::log(1 - Share()));
    return radius * std::cos(2 * std::numbers::pi * Share());
  }

 private:
  std::mt19937_64 bits_;
};

}  // namespace

absl::Status FullCpu(CpuContext&, const FullArgs& args) { return Filled(args.out, args.value); }

absl::Status FullLikeCpu(CpuContext&, const FullLikeArgs& args) {
  return Filled(args.out, args.value);
}

absl::Status FullBatchSizeLikeCpu(CpuContext&, const FullBatchSizeLikeArgs& args) {
  return Filled(args.out, args.value);
}

absl::Status FullIntArrayCpu(CpuContext&, const FullIntArrayArgs& args) {
  return Generate(args.out, [&](int64_t i) { return args.value[i]; });
}

absl::Status AssignValueCpu(CpuContext&, const AssignValueArgs& args) {
  return Generate(args.out, [&](int64_t i) { return args.values[i]; });
}

absl::Status EyeCpu(CpuContext&, const EyeArgs& args) {
  const int64_t columns = args.out.dim(1);
  return Generate(args.out, [&](int64_t i) { return i / columns == i % columns; });
}

absl::Status ArangeCpu(CpuContext&, const ArangeArgs& args) {
  return Generate(args.out, [&](int64_t i) -> Scalar {
    if (args.start.is_integer() && args.step.is_integer()) {
      return args.start.integer() + static_cast<uint64_t>(i) * args.step.integer();
    }
    return args.start.real() + static_cast<double>(i) * args.step.real();
  });
}

// Each half counts from its own end, so both ends are exact.
absl::Status LinspaceCpu(CpuContext&, const LinspaceArgs& args) {
  const auto end = [&](Scalar number) {
    return IsFloat(args.dtype) ? number.real() : std::trunc(number.real());
  };
  const double start = end(args.start);
  const double stop = end(args.stop);
  const double step = (stop - start) / static_cast<double>(std::max<int64_t>(args.num - 1, 1));
  return Generate(args.out, [&](int64_t i) {
    return i == 0 || i < args.num / 2 ? start + step * static_cast<double>(i)
                                      : stop - step * static_cast<double>(args.num - 1 - i);
  });
}

absl::Status SequenceMaskCpu(CpuContext&, const SequenceMaskArgs& args) {
  const int64_t steps = args.out.dim(-1);
  return Generate(args.out, [&](int64_t i) {
    return static_cast<double>(i % steps) < args.x.at(i / steps).real();
  });
}

absl::Status UniformCpu(CpuContext&, const UniformArgs& args) {
  RandomNumbers random(args.seed);
  return Generate(args.out,
                  [&](int64_t) { return args.min + random.Share() * (args.max - args.min); });
}

absl::Status GaussianCpu(CpuContext&, const GaussianArgs& args) {
  RandomNumbers random(args.seed);
  return Generate(args.out, [&](int64_t) { return args.mean + random.Normal() * args.std; });
}

absl::Status RandintCpu(CpuContext&, const RandintArgs& args) {
  RandomNumbers random(args.seed);
  return Generate(args.out, [&](int64_t) {
    return args.low + random.Below(static_cast<uint64_t>(args.high) - args.low);
  });
}

}  // namespace skiff
