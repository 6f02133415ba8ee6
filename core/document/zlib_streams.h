#ifndef SKIFF_CORE_DOCUMENT_ZLIB_STREAMS_H_
#define SKIFF_CORE_DOCUMENT_ZLIB_STREAMS_H_

#include <string>
#include <string_view>

#include "absl/functional/function_ref.h"

namespace skiff::document {

// Compresses all that `next` gives, until that is empty.
std::string Deflated(absl::FunctionRef<std::string_view()> next);
std::string Deflated(std::string_view bytes);

// Gives `take` the bytes as they are decompressed, and returns whether that had no fault. Many
// programs leave the checksum out, which is none.
bool Inflate(std::string_view bytes, absl::FunctionRef<void(std::string_view)> take);

}  // namespace skiff::document

#endif  // SKIFF_CORE_DOCUMENT_ZLIB_STREAMS_H_
