#ifndef SKIFF_VERSION_H_
#define SKIFF_VERSION_H_

#include <string_view>

#include "skiff/export.h"

namespace skiff {

// The library's version, as "MAJOR.MINOR.PATCH".
SKIFF_API std::string_view Version();

// The instruction set that the CPU kernels use on this machine, such as "AVX2".
SKIFF_API std::string_view CpuInstructionSet();

}  // namespace skiff

#endif  // SKIFF_VERSION_H_
