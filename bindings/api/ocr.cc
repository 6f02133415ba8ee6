#include "bindings/api/ocr.h"

namespace skiff::bindings {

NewOcr LoadOcr(Path detector, Path recognizer, OcrOptions options, OptionalMonitor monitor) {
  options.load_options.log = LogTo(monitor);
  return std::make_unique<Ocr>(Ocr::Load(detector, recognizer, options));
}

TextLines ReadTextInFile(const Ocr& ocr, Path image, int64_t timeout_nanoseconds,
                         OptionalMonitor monitor) {
  return ocr.Read(image, StoppedBy(timeout_nanoseconds, monitor));
}

TextLines ReadTextInBytes(const Ocr& ocr, Bytes encoded, int64_t timeout_nanoseconds,
                          OptionalMonitor monitor) {
  return ocr.Read(encoded, StoppedBy(timeout_nanoseconds, monitor));
}

TextLines ReadTextInPixels(const Ocr& ocr, Bytes pixels, int width, int height, PixelFormat format,
                           int stride, int64_t timeout_nanoseconds, OptionalMonitor monitor) {
  return ocr.Read(Pixels{pixels, width, height, format, stride},
                  StoppedBy(timeout_nanoseconds, monitor));
}

void ReleaseIdleOcrMemory(const Ocr& ocr) { ocr.ReleaseIdleMemory(); }
void FreeOcr(const Ocr* ocr) { delete ocr; }

int64_t MaxImagePixels() { return kMaxImagePixels; }
Tensor ImageFromFile(Path path) { return ReadImage(path); }
Tensor ImageFromBytes(Bytes encoded) { return DecodeImage(encoded); }

}  // namespace skiff::bindings
