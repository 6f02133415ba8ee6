#ifndef SKIFF_CORE_BACKENDS_CPU_ELEMENTWISE_REGIONS_H_
#define SKIFF_CORE_BACKENDS_CPU_ELEMENTWISE_REGIONS_H_

#include "core/backends/common/region_kernel.h"
#include "core/backends/cpu/elementwise/row.h"
#include "core/ops/op_call.h"

namespace skiff {

// A call suits if each input has either the output's shape or one pixel.
RegionResult ElementwiseRegions(Row row, const OpCall& call);

}  // namespace skiff

#endif  // SKIFF_CORE_BACKENDS_CPU_ELEMENTWISE_REGIONS_H_
