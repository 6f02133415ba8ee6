#ifndef SKIFF_TESTS_CUDA_ON_EACH_GPU_H_
#define SKIFF_TESTS_CUDA_ON_EACH_GPU_H_

#include "core/device/device_pool.h"
#include "gtest/gtest.h"
#include "tests/cuda/host_driver.h"

namespace skiff::testing {

// The parameter says whether to use a real GPU, without which the test is skipped, or the stand-in.
class OnEachGpu : public ::testing::TestWithParam<bool> {
 protected:
  void SetUp() override {
    place_ = GetParam() ? Place::Parse("cuda:0") : HostCheckPlace();
    if (const auto gpu = DevicePool::GpuAt(place_); !gpu.ok())
      GTEST_SKIP() << gpu.status().message();
  }

  Place place_;
};

}  // namespace skiff::testing

#endif  // SKIFF_TESTS_CUDA_ON_EACH_GPU_H_
