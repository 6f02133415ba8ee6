// The instruction sets that the SIMD kernels are compiled for. Include this before any header of
// Highway's.
//
// Each set adds to the library's size and build time, so there are few: on x86-64 the baseline,
// AVX2 and AVX-512; on Arm, NEON. Vectors of unknown length cannot stand in arrays, which the
// register tiles need.
#ifndef SKIFF_CORE_BACKENDS_CPU_SIMD_TARGETS_H_
#define SKIFF_CORE_BACKENDS_CPU_SIMD_TARGETS_H_

#define SKIFF_TARGETS \
  (HWY_SSE2 | HWY_AVX2 | HWY_AVX3 | HWY_NEON_WITHOUT_AES | HWY_EMU128 | HWY_SCALAR)

// A file that multiplies integers asks for one more: the AVX-512 of Ice Lake and Zen 4.
#ifdef SKIFF_WANTS_VNNI
#define HWY_WANT_AVX3_DL
#define HWY_DISABLED_TARGETS (~(SKIFF_TARGETS | HWY_AVX3_DL))
#else
#define HWY_DISABLED_TARGETS (~SKIFF_TARGETS)
#endif

#include <string_view>

namespace skiff {

// The best of those sets that this processor runs.
std::string_view ChosenInstructionSet();

}  // namespace skiff

#endif  // SKIFF_CORE_BACKENDS_CPU_SIMD_TARGETS_H_
