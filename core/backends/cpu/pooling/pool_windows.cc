// The pooling that no quicker kernel has: one element at a time, over any axes.
#include "core/ops/shapes/pool_windows.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/device/cpu_context.h"

namespace skiff {
namespace {

// How many of a window's taps, which start at `start`, lie before index `limit`.
int64_t TapsBefore(const Window& window, int64_t start, int64_t limit) {
  return std::min(DivideRoundingUp(std::max<int64_t>(limit - start, 0), window.dilation),
                  window.kernel);
}

// The elements of one plane that lie under the window of one result.
class Footprint {
 public:
  Footprint(const Windows& windows, int64_t result) : windows_(windows), starts_(windows.size()) {
    for (size_t axis = windows.size(); axis-- > 0; result /= windows[axis].output) {
      starts_[axis] = windows[axis].start(result % windows[axis].output);
    }
  }

  // Calls `visit(offset)` for each, in order.
  void ForEach(const auto& visit, size_t axis = 0, int64_t outer = 0) const {
    if (axis == windows_.size()) return visit(outer);
    const Window& window = windows_[axis];
    const int64_t start = starts_[axis];
    const int64_t end = TapsBefore(window, start, window.input);
    for (int64_t tap = TapsBefore(window, start, 0); tap < end; ++tap) {
      ForEach(visit, axis + 1, outer * window.input + start + tap * window.dilation);
    }
  }

  double CountWithPadding() const {
    double count = 1;
    for (size_t axis = 0; const Window& window : windows_) {
      count *=
          static_cast<double>(TapsBefore(window, starts_[axis++], window.input + window.pad_after));
    }
    return count;
  }

 private:
  const Windows& windows_;
  Shape starts_;
};

// The offset that an element would have if the axes were in reverse.
int64_t Mirrored(const Windows& windows, int64_t offset) {
  int64_t mirrored = 0;
  for (size_t axis = windows.size(); axis-- > 0; offset /= windows[axis].input) {
    mirrored = mirrored * windows[axis].input + offset % windows[axis].input;
  }
  return mirrored;
}

template <class T>
void Pool(const CpuContext& context, const PoolWindowsArgs& args, const Windows& windows) {
  const int64_t plane_size = ElementCount(IntList(args.x.shape()).subspan(2));
  const int64_t results = ElementCount(IntList(args.out.shape()).subspan(2));
  const bool is_max = args.kind == "max";
  const bool is_mean = args.kind == "avg";
  int64_t cost = 30;
  for (const Window& window : windows) cost *= std::min(window.kernel, window.input);
  context.ParallelFor(args.out.size(), cost, [&](int64_t index) {
    const int64_t first = index / results * plane_size;
    const T* plane = args.x.data<T>() + first;
    const Footprint footprint(windows, index % results);
    T& out = args.out.data<T>()[index];
    int64_t& place = args.indices.data<int64_t>()[index] = -1;
    if (is_max) {
      footprint.ForEach(
          [&](int64_t at) { place = place < 0 || plane[at] > plane[place] ? at : place; });
      out = place < 0 ? std::numeric_limits<T>::lowest() : plane[place];
      if (place >= 0) place = first + (args.first_axis_fastest ? Mirrored(windows, place) : place);
      return;
    }
    double sum = 0;
    double count = 0;
    footprint.ForEach([&](int64_t at) {
      sum += is_mean ? plane[at] : std::pow(std::abs(plane[at]), args.p);
      ++count;
    });
    out = static_cast<T>(is_mean
                             ? sum / (args.count_include_pad ? footprint.CountWithPadding() : count)
                             : std::pow(sum, 1 / args.p));
  });
}

}  // namespace

absl::Status PoolWindowsCpu(CpuContext& context, const PoolWindowsArgs& args) {
  SKIFF_ASSIGN_OR_RETURN(const Windows windows, WindowsOf(args));
  VisitAmong<float, double>(args.x.dtype(), [&]<class T> { Pool<T>(context, args, windows); });
  return absl::OkStatus();
}

}  // namespace skiff
