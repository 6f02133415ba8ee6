#include "core/backends/cpu/detection/image_rows.h"

namespace skiff {

absl::StatusOr<ImageRows> ImageRows::From(CpuContext& context, const TensorView* counts,
                                          int64_t rows) {
  const int64_t images = counts != nullptr ? counts->size() : 1;
  SKIFF_ASSIGN_OR_RETURN(int64_t* offsets, context.Scratch<int64_t>(images + 1));
  offsets[0] = 0;
  for (int64_t image = 0; image < images; ++image) {
    const int64_t count = counts != nullptr ? counts->at(image).integer() : rows;
    if (count < 0 || count > rows - offsets[image]) {
      return InvalidArgument("image ", image, " has ", count,
                             " boxes, but the counts must add up to ", rows);
    }
    offsets[image + 1] = offsets[image] + count;
  }
  if (offsets[images] != rows) {
    return InvalidArgument("the counts of boxes add up to ", offsets[images], ", not ", rows);
  }
  return ImageRows(IntList(offsets, images + 1));
}

}  // namespace skiff
