#ifndef SKIFF_EXPORT_H_
#define SKIFF_EXPORT_H_

#include <cstddef>

// Marks what the shared library exports. Everything else in it is hidden. It exports no data, so on
// Windows its users need no mark.
#if !defined(_WIN32)
#define SKIFF_API __attribute__((visibility("default")))
#elif defined(SKIFF_EXPORTS)
#define SKIFF_API __declspec(dllexport)
#else
#define SKIFF_API
#endif

#if defined(__GLIBC__) && !defined(__CUDA_ARCH__)
#include <unwind.h>

namespace skiff::internal {

// The packaged library has an unwinder of its own, so its exceptions pass through two. GCC's aborts
// if it is called on for the other's exception before it has walked a stack itself.
[[gnu::visibility("hidden")]] inline const _Unwind_Reason_Code kUnwinderIsReady =
    _Unwind_Backtrace([](_Unwind_Context*, void*) { return _URC_END_OF_STACK; }, nullptr);

}  // namespace skiff::internal
#endif

#endif  // SKIFF_EXPORT_H_
