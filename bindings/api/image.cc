#include "bindings/api/image.h"

namespace skiff::bindings {

int64_t MaxImagePixels() { return kMaxImagePixels; }
int64_t MaxImageBytes() { return kMaxImageBytes; }
Tensor ImageFromFile(Path path) { return ReadImage(path); }
Tensor ImageFromBytes(Bytes encoded) { return DecodeImage(encoded); }

}  // namespace skiff::bindings
