#include "tests/support/testing.h"

#include <cmath>
#include <cstdlib>
#include <random>

#include "core/backends/cpu/simd/targets.h"
#include "hwy/targets.h"

namespace skiff::testing {

std::filesystem::path SourcePath(std::string_view relative) {
  const char* moved = std::getenv("SKIFF_SOURCE_DIR");
  return std::filesystem::path(moved != nullptr ? moved : SKIFF_SOURCE_DIR) / relative;
}

std::filesystem::path PluginPath(const std::string& name) {
  return std::filesystem::path(SKIFF_PLUGIN_FOLDER) /
         (SKIFF_PLUGIN_PREFIX + name + SKIFF_PLUGIN_SUFFIX);
}

std::optional<std::filesystem::path> ZooPath(std::string_view relative) {
  const char* zoo = std::getenv("SKIFF_MODEL_ZOO");
  if (zoo == nullptr || *zoo == '\0') return std::nullopt;
  return std::filesystem::path(zoo) / relative;
}

std::string Replaced(std::string text, std::string_view from, std::string_view to) {
  const size_t at = text.find(from);
  EXPECT_NE(at, std::string::npos) << from;
  return at == std::string::npos ? text : text.replace(at, from.size(), to);
}

Tensor Random(const Dims& shape) {
  thread_local std::minstd_rand random;  // NOLINT(bugprone-random-generator-seed): on purpose.
  Tensor tensor = Tensor::Allocate(DataType::kFloat32, shape);
  for (float& value : tensor.mutable_values<float>())
    value = static_cast<float>(random() % 2048) / 1024 - 1;
  return tensor;
}

std::vector<double> AsDoubles(const Tensor& tensor) {
  return ops::Cast(tensor, DataType::kFloat64).ToVector<double>();
}

::testing::AssertionResult IsNear(const Tensor& got, const Tensor& wanted, double tolerance) {
  auto failure = ::testing::AssertionFailure() << "\n   got " << got << "\nwanted " << wanted;
  if (got.dtype() != wanted.dtype() || ShapeOf(got) != ShapeOf(wanted)) return failure;
  if (std::ranges::equal(got.bytes(), wanted.bytes())) return ::testing::AssertionSuccess();
  if (got.dtype() < DataType::kFloat16) return failure;
  const std::vector<double> a = AsDoubles(got);
  const std::vector<double> b = AsDoubles(wanted);
  for (size_t i = 0; i < a.size(); ++i) {
    const bool near =
        std::isfinite(b[i]) && std::abs(a[i] - b[i]) <= tolerance * (1 + std::abs(b[i]));
    if (near || a[i] == b[i] || (std::isnan(a[i]) && std::isnan(b[i]))) continue;
    return failure << "\nelement " << i << " is " << a[i] << ", not " << b[i];
  }
  return ::testing::AssertionSuccess();
}

::testing::AssertionResult Fails(const std::function<void()>& action, ErrorCode code,
                                 const std::vector<std::string>& parts) {
  try {
    action();
  } catch (const Error& error) {
    const std::string message = error.what();
    const auto is_in_message = [&](const std::string& part) {
      return message.find(part) != std::string::npos;
    };
    if (error.code() == code && std::ranges::all_of(parts, is_in_message))
      return ::testing::AssertionSuccess();
    return ::testing::AssertionFailure()
           << "error " << static_cast<int>(error.code()) << ": " << message;
  }
  return ::testing::AssertionFailure() << "no error";
}

void ForEachInstructionSet(const std::function<void()>& test) {
  // Only the integer kernels are compiled for this one.
  const int64_t vnni = hwy::SupportedTargets() & HWY_AVX3_DL;
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target | (target == HWY_AVX3 ? vnni : 0));
    SCOPED_TRACE(hwy::TargetName(target));
    EXPECT_EQ(CpuInstructionSet(), hwy::TargetName(target));
    test();
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace skiff::testing
