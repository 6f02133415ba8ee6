#ifndef SKIFF_CORE_FORMATS_WEIGHTS_H_
#define SKIFF_CORE_FORMATS_WEIGHTS_H_

#include <vector>

#include "core/formats/byte_reader.h"
#include "core/formats/stored_program.h"
#include "core/tensor/dense_tensor.h"

namespace skiff {

// Reads a file of tensor records, which holds exactly `weights`, in that order. Records have no
// names, so each one's dtype and shape are checked against what the program declares.
absl::StatusOr<std::vector<DenseTensor>> ReadWeights(ByteReader& file,
                                                     absl::Span<const StoredPort> weights);

}  // namespace skiff

#endif  // SKIFF_CORE_FORMATS_WEIGHTS_H_
