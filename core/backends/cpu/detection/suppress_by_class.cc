#include <algorithm>

#include "core/backends/cpu/detection/box.h"
#include "core/device/cpu_context.h"
#include "generated/args/detection.h"

namespace skiff {
namespace {

Box<float> Upright(const Box<float>& given, bool is_centred) {
  const auto [a, b, c, d] = given;
  return is_centred ? Box<float>::Around(a, b, c, d)
                    : Box<float>{std::min(a, c), std::min(b, d), std::max(a, c), std::max(b, d)};
}

// Fills `kept` with the positions of one image's boxes for one class, and returns how many.
absl::StatusOr<int64_t> Suppress(CpuContext& context, const SuppressByClassArgs& args,
                                 const Box<float>* boxes, const float* scores, int64_t* kept) {
  int64_t candidates = 0;
  for (int64_t i = 0; i < args.scores.dim(2); ++i) {
    if (scores[i] > static_cast<float>(args.score_threshold)) kept[candidates++] = i;
  }
  std::stable_sort(kept, kept + candidates,
                   [&](int64_t a, int64_t b) { return scores[a] > scores[b]; });
  int64_t count = 0;
  for (int64_t i = 0; i < candidates && count < args.most; ++i) {
    if (i % 1024 == 0) SKIFF_RETURN_IF_ERROR(context.stop().Check());
    const auto suppresses = [&](int64_t better) {
      return Iou(boxes[better], boxes[kept[i]], 0.0F) > static_cast<float>(args.iou_threshold);
    };
    if (std::none_of(kept, kept + count, suppresses)) kept[count++] = kept[i];
  }
  return count;
}

}  // namespace

absl::Status SuppressByClassCpu(CpuContext& context, const SuppressByClassArgs& args) {
  const int64_t classes = args.scores.dim(1);
  const int64_t count = args.scores.dim(2);
  const int64_t lines = args.scores.empty() ? 0 : args.scores.dim(0) * classes;
  SKIFF_ASSIGN_OR_RETURN(auto* boxes, context.Scratch<Box<float>>(args.boxes.size() / 4));
  for (int64_t i = 0; i < args.boxes.size() / 4; ++i) {
    boxes[i] = Upright(Box<float>::At(args.boxes.data<float>(), i), args.center_point_box);
  }
  // Each line's boxes follow those of the line before, up to its entry in `ends`.
  SKIFF_ASSIGN_OR_RETURN(int64_t* kept, context.Scratch<int64_t>(args.scores.size()));
  SKIFF_ASSIGN_OR_RETURN(int64_t* ends, context.Scratch<int64_t>(lines));
  int64_t total = 0;
  for (int64_t line = 0; line < lines; ++line) {
    SKIFF_ASSIGN_OR_RETURN(const int64_t more,
                           Suppress(context, args, boxes + line / classes * count,
                                    args.scores.data<float>() + line * count, kept + total));
    ends[line] = total += more;
  }
  SKIFF_RETURN_IF_ERROR(context.Allocate(args.out, {total, 3}));
  for (int64_t line = 0, row = 0; line < lines; ++line) {
    for (; row < ends[line]; ++row) {
      std::ranges::copy(std::array{line / classes, line % classes, kept[row]},
                        args.out.data<int64_t>() + 3 * row);
    }
  }
  return absl::OkStatus();
}

}  // namespace skiff
