#ifndef SKIFF_CORE_BACKENDS_CPU_CPU_BACKEND_H_
#define SKIFF_CORE_BACKENDS_CPU_CPU_BACKEND_H_

#include "core/backends/common/backend.h"

namespace skiff {

extern const BackendEntry kCpuBackend;

}  // namespace skiff

#endif  // SKIFF_CORE_BACKENDS_CPU_CPU_BACKEND_H_
