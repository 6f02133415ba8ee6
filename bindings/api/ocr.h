#ifndef SKIFF_BINDINGS_API_OCR_H_
#define SKIFF_BINDINGS_API_OCR_H_

#include "bindings/types.h"

namespace skiff::bindings {

// The log messages go to the monitor.
NewOcr LoadOcr(Path detector, Path recognizer, OcrOptions options, OptionalMonitor monitor);

// The timeout and the monitor are as for RunModel.
TextLines ReadTextInFile(const Ocr& ocr, Path image, int64_t timeout_nanoseconds,
                         OptionalMonitor monitor);
TextLines ReadTextInBytes(const Ocr& ocr, Bytes encoded, int64_t timeout_nanoseconds,
                          OptionalMonitor monitor);
TextLines ReadTextInPixels(const Ocr& ocr, Bytes pixels, int width, int height, PixelFormat format,
                           int stride, int64_t timeout_nanoseconds, OptionalMonitor monitor);
void ReleaseIdleOcrMemory(const Ocr& ocr);
void FreeOcr(const Ocr* ocr);

int64_t MaxImagePixels();
Tensor ImageFromFile(Path path);
Tensor ImageFromBytes(Bytes encoded);

}  // namespace skiff::bindings

#endif  // SKIFF_BINDINGS_API_OCR_H_
