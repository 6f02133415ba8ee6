#ifndef SKIFF_TESTS_CUDA_ON_EACH_GPU_H_
#define SKIFF_TESTS_CUDA_ON_EACH_GPU_H_

#include "core/backends/backends.h"
#include "gtest/gtest.h"
#include "tests/cuda/host_driver.h"

namespace skiff::testing {

// The parameter says whether to use a real GPU, without which the test is skipped, or the stand-in.
class OnEachGpu : public ::testing::TestWithParam<bool> {
 protected:
  void SetUp() override {
    device_ = GetParam() ? Place::Parse("cuda:0") : HostCheckDevice();
    if (const auto gpu = BackendAt(device_); !gpu.ok()) GTEST_SKIP() << gpu.status().message();
  }

  Place device_;
};

}  // namespace skiff::testing

#endif  // SKIFF_TESTS_CUDA_ON_EACH_GPU_H_
