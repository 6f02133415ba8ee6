#include "skiff/ocr.h"

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "classifier.h"
#include "decode.h"
#include "detector.h"
#include "failures.h"
#include "reading_order.h"
#include "recognizer.h"

namespace skiff {

using namespace ocr;

class Ocr::Impl {
 public:
  Impl(const std::filesystem::path& detector, const std::filesystem::path& recognizer,
       const OcrOptions& options)
      : add_margin_(options.add_margin),
        min_confidence_(options.min_confidence),
        detector_(
            About("detector " + Quoted(detector), [&] { return Detector(detector, options); })),
        recognizer_(About("recogniser " + Quoted(recognizer),
                          [&] { return Recognizer(recognizer, options); })) {
    if (options.classifier.empty()) return;
    About("classifier " + Quoted(options.classifier),
          [&] { classifier_.emplace(options.classifier, options); });
  }

  std::vector<TextLine> Read(const Picture& picture, const RunOptions& given) const {
    const RunOptions options{.stop_token = given.stop_token, .deadline = given.deadline};
    // The models miss text that fills its image, as a line that has been cut out does.
    constexpr int kTallestLine = 128;
    constexpr int kLongestLine = 1 << 15;
    const int margin = std::min(picture.width(), picture.height());
    const bool is_line =
        margin <= kTallestLine && picture.width() + picture.height() <= kLongestLine;
    if (!add_margin_ || !is_line) return ReadPage(picture, options);
    std::vector<TextLine> lines = ReadPage(Framed(picture, margin), options);
    for (TextLine& line : lines) {
      for (auto& [x, y] : line.corners) {
        x = std::clamp(x - margin, 0, picture.width() - 1);
        y = std::clamp(y - margin, 0, picture.height() - 1);
      }
    }
    return lines;
  }

  void ReleaseIdleMemory() const {
    detector_.model().ReleaseIdleMemory();
    recognizer_.model().ReleaseIdleMemory();
    if (classifier_) classifier_->model().ReleaseIdleMemory();
  }

 private:
  std::vector<TextLine> ReadPage(const Picture& picture, const RunOptions& options) const {
    // Enough lines to keep the threads busy in the classifier, which is small.
    constexpr size_t kBatch = 8;
    std::vector<Quad> boxes =
        About("detection", [&] { return detector_.Detect(picture, options); });
    std::vector<TextLine> lines;
    for (size_t first = 0; first < boxes.size(); first += kBatch) {
      const std::span<Quad> batch(&boxes[first], std::min(kBatch, boxes.size() - first));
      About("recognition", [&] { ReadBoxes(picture, batch, options, lines); });
    }
    SortForReading(lines);
    return lines;
  }

  // Each box's corners turn with its crop.
  void ReadBoxes(const Picture& picture, std::span<Quad> boxes, const RunOptions& options,
                 std::vector<TextLine>& lines) const {
    std::vector<Picture> crops;
    for (Quad& box : boxes) {
      Picture& crop = crops.emplace_back(Crop(picture, box));
      if (crop.height() < 1.5 * crop.width()) continue;
      crop = Turned(crop, Turn::kAnticlockwise);
      box = box.From(1);
    }
    const std::vector<bool> are_upside_down =
        classifier_ ? classifier_->AreUpsideDown(crops, options) : std::vector<bool>(crops.size());
    for (size_t i = 0; i < crops.size(); ++i) {
      TextLine line = recognizer_.Recognize(
          Turned(crops[i], are_upside_down[i] ? Turn::kHalf : Turn::kNone), options);
      if (!(line.confidence >= min_confidence_) || absl::StripAsciiWhitespace(line.text).empty())
        continue;
      std::ranges::transform(
          boxes[i].From(are_upside_down[i] ? 2 : 0).corners, line.corners.begin(), [](Vec corner) {
            return TextLine::Point{static_cast<int>(corner.x), static_cast<int>(corner.y)};
          });
      lines.push_back(std::move(line));
    }
  }

  bool add_margin_;
  double min_confidence_;
  Detector detector_;
  Recognizer recognizer_;
  std::optional<Classifier> classifier_;
};

Ocr::Ocr(std::shared_ptr<const Impl> impl) : impl_(std::move(impl)) {}

Ocr Ocr::Load(const std::filesystem::path& detector, const std::filesystem::path& recognizer,
              const OcrOptions& options) {
  if (!(options.min_confidence >= 0 && options.min_confidence <= 1)) {
    Fail(ErrorCode::kInvalidArgument, "min_confidence is ", options.min_confidence,
         ", but must be from 0 to 1");
  }
  return About("",
               [&] { return Ocr(std::make_shared<const Impl>(detector, recognizer, options)); });
}

std::vector<TextLine> Ocr::Read(const std::filesystem::path& image,
                                const RunOptions& options) const {
  const Picture picture = DecodeFile(image);
  return About(Quoted(image), [&] { return impl_->Read(picture, options); });
}

std::vector<TextLine> Ocr::Read(std::span<const std::byte> encoded,
                                const RunOptions& options) const {
  const std::string_view bytes(reinterpret_cast<const char*>(encoded.data()), encoded.size());
  return About("the image", [&] { return impl_->Read(Decode(bytes), options); });
}

std::vector<TextLine> Ocr::Read(const Pixels& pixels, const RunOptions& options) const {
  return About("", [&] { return impl_->Read(Picture::Of(pixels), options); });
}

void Ocr::ReleaseIdleMemory() const { impl_->ReleaseIdleMemory(); }

}  // namespace skiff
