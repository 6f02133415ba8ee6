#include "tests/fuzz/exercise.h"

#include <algorithm>
#include <chrono>
#include <fstream>
#include <iterator>
#include <random>
#include <vector>

namespace skiff::fuzz {
namespace {

constexpr int64_t kMostElements = 1 << 14;

// Elements are 0, 1 and 2, which also serve as indices and sizes.
Tensor InputFor(const TensorInfo& info) {
  std::vector<int64_t> shape = info.has_rank ? info.shape : std::vector<int64_t>{2};
  int64_t count = 1;
  for (int64_t& size : shape) {
    size = std::min(size < 0 ? 2 : size, kMostElements / std::max<int64_t>(count, 1));
    count *= size;
  }
  std::vector<int32_t> elements(count);
  for (int64_t i = 0; i < count; ++i) elements[i] = static_cast<int32_t>((i + 1) % 3);
  const Tensor tensor = ops::Cast(Tensor::Of(elements, shape), info.dtype);
  if (info.lod_level == 0 || shape.empty()) return tensor;
  Lod lod(info.lod_level, {0, 1});
  lod.back().back() = shape[0];
  return tensor.WithLod(lod);
}

struct Folder {
  Folder() { std::filesystem::create_directory(path); }
  ~Folder() { std::filesystem::remove_all(path); }

  const std::filesystem::path path = std::filesystem::temp_directory_path() /
                                     ("skiff-fuzz-" + std::to_string(std::random_device()()));
};

}  // namespace

void MayFail(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    if (error.code() == ErrorCode::kInternal) throw;
  }
}

void Touch(const Tensor& tensor) { tensor.Clone(); }

void Run(const Model& model) {
  Inputs inputs;
  for (const TensorInfo& info : model.inputs()) inputs.Add(InputFor(info));
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(100);
  for (const Tensor& output : model.Run(inputs, {.deadline = deadline})) Touch(output);
}

void LoadAndRun(std::string_view files) {
  constexpr std::string_view kSeparator = "\n--weights--\n";
  const std::string_view program = files.substr(0, files.find(kSeparator));
  const std::string_view weights =
      files.substr(std::min(files.size(), program.size() + kSeparator.size()));
  LoadOptions options = kOptions;
  options.optimize = files.size() % 4 != 0;
  MayFail([&] { Run(Model::FromBytes(BytesOf(program), BytesOf(weights), options)); });
}

std::string DemoFile(const std::string& name) {
  std::ifstream file;
  file.exceptions(std::ios::failbit);
  file.open(SKIFF_SOURCE_DIR "/tools/demo/pdmodel/" + name, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

std::filesystem::path WriteFile(const std::string& name, std::string_view contents) {
  static const Folder folder;
  std::ofstream file;
  file.exceptions(std::ios::failbit | std::ios::badbit);
  file.open(folder.path / name, std::ios::binary);
  file << contents;
  return folder.path / name;
}

}  // namespace skiff::fuzz

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  skiff::fuzz::Try({reinterpret_cast<const char*>(data), size});
  return 0;
}
