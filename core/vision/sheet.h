#ifndef SKIFF_CORE_VISION_SHEET_H_
#define SKIFF_CORE_VISION_SHEET_H_

#include <optional>

#include "picture.h"
#include "skiff/model.h"

namespace skiff::vision {

// A picture that models are to look at. If they run on a GPU, its bytes go there once.
class Sheet {
 public:
  Sheet(Picture picture, Place device);

  const Picture& picture() const { return picture_; }
  void Turn(vision::Turn turn);

  // For a sheet on a GPU: the picture's bytes there, their layout, and the colour beyond its edges.
  Inputs AsInputs() const;

 private:
  void FindOutside();

  Picture picture_;
  std::optional<Tensor> bytes_;
  Levels outside_ = {};
};

}  // namespace skiff::vision

#endif  // SKIFF_CORE_VISION_SHEET_H_
