#ifndef SKIFF_TESTS_SUPPORT_GRADIENTS_H_
#define SKIFF_TESTS_SUPPORT_GRADIENTS_H_

#include <functional>
#include <vector>

#include "tests/support/testing.h"

namespace skiff::testing {

using Tensors = std::vector<Tensor>;

// Whether Backward agrees with central differences, for a weighted sum of the float results of
// `function` and each element of its float inputs. It fails if there is nothing finite to compare.
::testing::AssertionResult AgreesWithDifferences(
    const std::function<Tensors(const Tensors&)>& function, const Tensors& inputs);

}  // namespace skiff::testing

#endif  // SKIFF_TESTS_SUPPORT_GRADIENTS_H_
