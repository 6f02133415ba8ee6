// NumPy's .npy format.
#ifndef SKIFF_CORE_FORMATS_NPY_NPY_H_
#define SKIFF_CORE_FORMATS_NPY_NPY_H_

#include <filesystem>

#include "core/formats/common/byte_reader.h"
#include "core/tensor/dense_tensor.h"

namespace skiff {

// Takes every format version, either byte order, and Fortran order.
absl::StatusOr<DenseTensor> ReadNpy(ByteReader& file);

absl::Status WriteNpy(const std::filesystem::path& path, const TensorView& tensor);

}  // namespace skiff

#endif  // SKIFF_CORE_FORMATS_NPY_NPY_H_
