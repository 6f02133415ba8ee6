// From a detector's map of probabilities to the boxes of lines, as in "Real-time Scene Text
// Detection with Differentiable Binarization" (Liao et al., 2020).
#ifndef SKIFF_CORE_OCR_BOXES_H_
#define SKIFF_CORE_OCR_BOXES_H_

#include <vector>

#include "vision.h"

namespace skiff::ocr {

// Each rule is the field of OcrOptions that has its name.
struct BoxRules {
  double pixel_threshold;
  double box_threshold;
  double unclip_ratio;
  bool dilate;
};

// A detector's probabilities as bytes, in 255ths, with zero for just those that are not above the
// threshold. They may be symbolic.
Tensor AsByteMap(const Tensor& probabilities, const BoxRules& rules);

// Takes a map a tile at a time, so that it is never whole in memory, and no line is cut at a seam.
class BoxFinder {
 public:
  explicit BoxFinder(const BoxRules& rules) : rules_(rules) {}

  // The byte `map` covers `tile`, of which only `part` counts. Parts come in bands from the top,
  // each from the left, and may be left out where there is no text.
  void Add(const uint8_t* map, Rect tile, Rect part);
  // The boxes may reach past the edges of the map.
  std::vector<Box> Finish() &&;

 private:
  // The middle of a line, which is what a detector marks.
  struct Core {
    Core(const Run& run, int y);
    void Absorb(Core&& other);

    // The middles of the pixels at the ends of the core's runs.
    std::vector<Vec> ends;
    double sum;
    int64_t pixels;
  };

  void EndBand(bool is_last);
  void AddBoxOf(Core core);

  BoxRules rules_;
  int band_top_ = 0;
  std::vector<std::vector<Run>> band_;
  BlobFinder<Core> cores_;
  std::vector<Box> boxes_;
};

}  // namespace skiff::ocr

#endif  // SKIFF_CORE_OCR_BOXES_H_
