#include "core/base/os.h"

#include <algorithm>

#if defined(__x86_64__) || defined(_M_X64)
#include <xmmintrin.h>
#endif

namespace skiff::os {
namespace {

#if defined(__x86_64__) || defined(_M_X64)
constexpr uint64_t kFlushSubnormalsMode = 0x8040;  // MXCSR: flush to zero, denormals are zero.
uint64_t FloatMode() { return _mm_getcsr(); }
void SetFloatMode(uint64_t mode) { _mm_setcsr(static_cast<uint32_t>(mode)); }
#elif defined(__aarch64__)
constexpr uint64_t kFlushSubnormalsMode = 1 << 24;  // FPCR: flush to zero.
uint64_t FloatMode() {
  uint64_t mode;
  asm volatile("mrs %0, fpcr" : "=r"(mode));
  return mode;
}
void SetFloatMode(uint64_t mode) { asm volatile("msr fpcr, %0" : : "r"(mode)); }
#else
constexpr uint64_t kFlushSubnormalsMode = 0;
uint64_t FloatMode() { return 0; }
void SetFloatMode(uint64_t) {}
#endif

}  // namespace

int64_t CoreCacheBytes() {
  static const int64_t reported = ReportedCoreCacheBytes();
  return reported > 0 ? std::clamp<int64_t>(reported, 512 << 10, 2 << 20) : 1 << 20;
}

void Pause() {
#if defined(__x86_64__) || defined(_M_X64)
  _mm_pause();
#elif defined(__aarch64__)
  asm volatile("yield");
#endif
}

FlushSubnormals::FlushSubnormals() : saved_mode_(FloatMode()) {
  SetFloatMode(saved_mode_ | kFlushSubnormalsMode);
}

FlushSubnormals::~FlushSubnormals() { SetFloatMode(saved_mode_); }

}  // namespace skiff::os
