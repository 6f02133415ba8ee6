#ifndef SKIFF_PLACE_H_
#define SKIFF_PLACE_H_

#include <string>
#include <string_view>

#include "skiff/export.h"

namespace skiff {

enum class DeviceKind { kCpu, kCuda };

// Names a device. The default is the CPU.
struct SKIFF_API Place {
  // Reads "cpu", "cuda" or "cuda:INDEX". Throws kInvalidArgument on anything else.
  static Place Parse(std::string_view text);

  std::string ToString() const;
  bool operator==(const Place&) const = default;

  DeviceKind kind = DeviceKind::kCpu;
  int index = 0;
};

}  // namespace skiff

#endif  // SKIFF_PLACE_H_
