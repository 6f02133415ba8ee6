#ifndef SKIFF_CORE_DOCUMENT_ZLIB_STREAMS_H_
#define SKIFF_CORE_DOCUMENT_ZLIB_STREAMS_H_

#include <string>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "core/document/names.h"

namespace skiff::document {

// Compresses all that `next` gives, until that is empty.
std::string Deflated(absl::FunctionRef<std::string_view()> next);
std::string Deflated(std::string_view bytes);

// Whether the bytes decompress with no fault. Many programs leave the checksum out, which is none.
// Throws if they come to more than any image does.
bool Inflates(std::string_view bytes, const CallLimits& limits);

}  // namespace skiff::document

#endif  // SKIFF_CORE_DOCUMENT_ZLIB_STREAMS_H_
