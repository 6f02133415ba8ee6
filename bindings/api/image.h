#ifndef SKIFF_BINDINGS_API_IMAGE_H_
#define SKIFF_BINDINGS_API_IMAGE_H_

#include "bindings/types.h"

namespace skiff::bindings {

int64_t MaxImagePixels();
int64_t MaxImageBytes();
Tensor ImageFromFile(Path path);
Tensor ImageFromBytes(Bytes encoded);

}  // namespace skiff::bindings

#endif  // SKIFF_BINDINGS_API_IMAGE_H_
