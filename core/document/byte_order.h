#ifndef SKIFF_CORE_DOCUMENT_BYTE_ORDER_H_
#define SKIFF_CORE_DOCUMENT_BYTE_ORDER_H_

#include <cstdint>
#include <string>
#include <string_view>

namespace skiff::document {

// The lowest comes first.
inline std::string LowBytesOf(int64_t number, int count) {
  std::string bytes;
  for (int i = 0; i < count; ++i) bytes += static_cast<char>(number >> 8 * i);
  return bytes;
}

// The highest byte comes first.
inline uint64_t NumberIn(std::string_view bytes) {
  uint64_t number = 0;
  for (const char byte : bytes) number = number << 8 | static_cast<uint8_t>(byte);
  return number;
}

}  // namespace skiff::document

#endif  // SKIFF_CORE_DOCUMENT_BYTE_ORDER_H_
