// Plain twins of the tuned kernels: each op's definition, written for clarity, in doubles.
#ifndef SKIFF_TESTS_SUPPORT_REFERENCE_H_
#define SKIFF_TESTS_SUPPORT_REFERENCE_H_

#include <functional>
#include <vector>

#include "tests/support/testing.h"

namespace skiff::testing {

// A float32 tensor whose element at each index is `element(index)`.
Tensor Tabulate(const Dims& shape, const std::function<double(const Dims&)>& element);

// The element at `index`, with broadcasting.
double At(const Tensor& tensor, const Dims& index);

// These take NCHW images and four paddings.
Tensor PlainConv2d(const Tensor& x, const Tensor& filter, const ops::Conv2dOptions& o);
Tensor PlainConv2dTranspose(const Tensor& x, const Tensor& filter,
                            const ops::Conv2dTransposeOptions& o);

// For operands of rank 3.
Tensor PlainMatmul(const Tensor& x, const Tensor& y, const ops::MatmulOptions& o);

}  // namespace skiff::testing

#endif  // SKIFF_TESTS_SUPPORT_REFERENCE_H_
