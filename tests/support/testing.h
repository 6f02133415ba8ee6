// What all the suites share. It needs only the public API.
#ifndef SKIFF_TESTS_SUPPORT_TESTING_H_
#define SKIFF_TESTS_SUPPORT_TESTING_H_

#include <cstdint>
#include <filesystem>
#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "skiff/skiff.h"
#include "tests/system/system.h"

namespace skiff::testing {

using Dims = std::vector<int64_t>;

inline constexpr float kInfinity = std::numeric_limits<float>::infinity();
inline constexpr float kNan = std::numeric_limits<float>::quiet_NaN();

// A path in the checkout.
std::filesystem::path SourcePath(std::string_view relative);

// One of the plug-ins that the build makes, such as "test_ops".
std::filesystem::path PluginPath(const std::string& name);

// A path in the folder that SKIFF_MODEL_ZOO names, if that is set.
std::optional<std::filesystem::path> ZooPath(std::string_view relative);

// `text` with the first `from` replaced. The test fails if there is none.
std::string Replaced(std::string text, std::string_view from, std::string_view to);

inline std::span<const std::byte> BytesOf(const std::string& text) {
  return std::as_bytes(std::span(text));
}
inline Dims ShapeOf(const Tensor& tensor) { return {tensor.shape().begin(), tensor.shape().end()}; }

// Floats in [-1, 1), which differ from call to call but not from run to run.
Tensor Random(const Dims& shape);

std::vector<double> AsDoubles(const Tensor& tensor);

// Equal dtypes and shapes, and elements within `tolerance` * (1 + |wanted|). Only NaN matches NaN.
::testing::AssertionResult IsNear(const Tensor& got, const Tensor& wanted, double tolerance = 1e-5);
inline ::testing::AssertionResult IsSame(const Tensor& got, const Tensor& wanted) {
  return IsNear(got, wanted, 0);
}

// Whether `action` throws an Error with this code, and a message that holds all of `parts`.
::testing::AssertionResult Fails(const std::function<void()>& action, ErrorCode code,
                                 const std::vector<std::string>& parts);

// Runs `test` with each instruction set that is compiled in and that this processor has.
void ForEachInstructionSet(const std::function<void()>& test);

}  // namespace skiff::testing

#endif  // SKIFF_TESTS_SUPPORT_TESTING_H_
