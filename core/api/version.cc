#include "skiff/version.h"
#include "core/backends/cpu/simd/targets.h"

namespace skiff {

std::string_view Version() { return SKIFF_VERSION; }

std::string_view CpuInstructionSet() { return ChosenInstructionSet(); }

}  // namespace skiff
