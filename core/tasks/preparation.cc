#include "preparation.h"

#include <algorithm>
#include <cmath>

namespace skiff::tasks {
namespace {

// No side is ever longer, and two such still add up in an int.
constexpr double kLongestSide = 1 << 29;

Size Times(Size size, double scale) {
  const auto scaled = [&](int side) {
    return static_cast<int>(std::clamp(std::nearbyint(side * scale), 1.0, kLongestSide));
  };
  return {scaled(size.width), scaled(size.height)};
}

Size InWhole(int granule, Size size) {
  const auto up = [&](int side) { return (side + granule - 1) / granule * granule; };
  return {up(size.width), up(size.height)};
}

double Shorter(Size size) { return std::min(size.width, size.height); }
double Longer(Size size) { return std::max(size.width, size.height); }

Rect AllOf(Size size) { return {0, 0, size.width, size.height}; }

Rect InMiddle(Size inner, Size outer) {
  const int left = (outer.width - inner.width) / 2;
  const int top = (outer.height - inner.height) / 2;
  return {left, top, left + inner.width, top + inner.height};
}

Rect Moved(Rect rect, int right, int down) {
  return {rect.left + right, rect.top + down, rect.right + right, rect.bottom + down};
}

Picture ResizedPart(const Picture& picture, Size size, Interpolation how, Rect part,
                    const CallLimits& limits) {
  vision::CheckImageSize(part.width(), part.height());
  limits.CheckDecodedBytes(part.area() * picture.channels());
  return Resized(picture, size.width, size.height, how, part, limits);
}

}  // namespace

ResizeStep::Rule ResizeStep::To(Size size) {
  return [=](Size) { return size; };
}

ResizeStep::Rule ResizeStep::ShortSideTo(int side) {
  return [=](Size from) { return Times(from, side / Shorter(from)); };
}

ResizeStep::Rule ResizeStep::LongSideTo(int side) {
  return [=](Size from) { return Times(from, side / Longer(from)); };
}

ResizeStep::Rule ResizeStep::Within(Size size) {
  return [=](Size from) {
    return Times(from, std::min(1.0 * size.width / from.width, 1.0 * size.height / from.height));
  };
}

ResizeStep::Rule ResizeStep::WithinEitherWay(Size size) {
  return [=](Size from) {
    return Times(from, std::min(Shorter(size) / Shorter(from), Longer(size) / Longer(from)));
  };
}

Prepared Preparation::Apply(const Picture& picture, const CallLimits& limits) const {
  const Size original{picture.width(), picture.height()};
  // The last resizing waits for the crop, since a strip would grow to far more than is kept of it.
  Picture source = picture;
  Size size = original;
  Interpolation how = Interpolation::kNearest;
  for (const ResizeStep& step : resizes) {
    if (&step != resizes.data()) source = ResizedPart(source, size, how, AllOf(size), limits);
    size = InWhole(step.granule, step.rule(size));
    how = step.how;
  }
  if (crop && (size.width < crop->width || size.height < crop->height)) {
    Fail(ErrorCode::kInvalidArgument, "at ", size.width, " x ", size.height,
         " pixels it is smaller than the model's crop, of ", crop->width, " x ", crop->height);
  }
  const Rect kept = crop ? InMiddle(*crop, size) : AllOf(size);
  source = ResizedPart(source, size, how, kept, limits);

  // The picture and each padding around it, in the pixels of the last.
  std::vector<Rect> frames = {AllOf({kept.width(), kept.height()})};
  for (const PadStep& pad : pads) {
    const Size inner{frames.back().width(), frames.back().height()};
    const Size outer = InWhole(pad.granule, {std::max(inner.width, pad.size.width),
                                             std::max(inner.height, pad.size.height)});
    const Rect place = pad.centres ? InMiddle(inner, outer) : AllOf(inner);
    for (Rect& frame : frames) frame = Moved(frame, place.left, place.top);
    frames.push_back(AllOf(outer));
  }
  const Rect whole = frames.back();
  vision::CheckImageSize(whole.width(), whole.height());
  limits.CheckDecodedBytes(whole.area() * 3 * sizeof(float));
  Tensor input = Tensor::Allocate(DataType::kFloat32, {1, 3, whole.height(), whole.width()});
  for (int c = 0; c < 3; ++c) {
    const int channel = normalization.is_bgr ? 2 - c : c;
    const auto normalized = [gain = normalization.gain(c), bias = normalization.bias(c)](
                                float level) { return level * gain + bias; };
    const auto paint = [&](Rect frame, const auto& number_at) {
      for (int y = 0; y < frame.height(); ++y) {
        float* to = input.mutable_values<float>().data() + c * whole.area() +
                    int64_t{frame.top + y} * whole.width() + frame.left;
        for (int x = 0; x < frame.width(); ++x) to[x] = number_at(x, y);
      }
    };
    for (size_t i = pads.size(); i-- > 0;) {
      const PadStep& pad = pads[i];
      const auto fill = static_cast<float>(pad.follows_normalization
                                               ? pad.fill[c]
                                               : normalized(static_cast<float>(pad.fill[channel])));
      paint(frames[i + 1], [&](int, int) { return fill; });
    }
    paint(frames[0], [&](int x, int y) { return normalized(source.Level(x, y, channel)); });
  }
  return {input,
          original,
          size,
          {1.0 * size.width / original.width, 1.0 * size.height / original.height},
          {1.0 * frames[0].left - kept.left, 1.0 * frames[0].top - kept.top}};
}

}  // namespace skiff::tasks
