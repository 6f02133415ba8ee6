#include "sheet.h"

#include <utility>

namespace skiff::vision {

Sheet::Sheet(Picture picture, Place device) : picture_(std::move(picture)) {
  if (device == Place()) return;
  const std::span<const uint8_t> memory = picture_.memory();
  bytes_ = Tensor::Wrap(memory, {std::ssize(memory)}).CopyTo(device);
  FindOutside();
}

void Sheet::Turn(vision::Turn turn) {
  picture_ = picture_.Turned(turn);
  FindOutside();
}

void Sheet::FindOutside() {
  if (bytes_) outside_ = picture_.MedianColor();
}

Inputs Sheet::AsInputs() const {
  const PixelGrid grid = picture_.grid();
  return {*bytes_,
          Tensor::Of<int64_t>({grid.origin - picture_.memory().data(), grid.right, grid.down,
                               grid.channel_step, grid.width, grid.height},
                              {6}),
          Tensor::Of<int64_t>({outside_[0], outside_[1], outside_[2]}, {3})};
}

}  // namespace skiff::vision
