// Usage: make_toy FOLDER
// Writes the models of toy.h to det/, rec/ and cls/, and a page.bmp that says "红g b" and "gb".
// Those of toys.h go to tasks/.
#include <fstream>

#include "skiff/skiff.h"
#include "tests/ocr/toy.h"
#include "tests/tasks/toys.h"

namespace skiff::testing {
namespace {

// Text is whatever is not white.
Tensor Detect(const Tensor& x) {
  return ops::Sigmoid(
      ops::Scale(ops::Min(x, {.axis = {1}, .keepdim = true}), {.scale = -10, .bias = 10}));
}

// [N, width / columns, 3]: the mean colour along the middle of the line.
Tensor Colors(const Tensor& x, int64_t columns) {
  const Tensor means = ops::Pool2d(ops::Slice(x, {2}, {22}, {26}), {4, columns},
                                   {.pooling_type = PoolingType::kAvg, .strides = {4, columns}});
  return ops::Transpose(ops::Reshape(means, {0, 3, -1}), {0, 2, 1});
}

Tensor Recognize(const Tensor& x) {
  // From blue, green and red to blank, red, green, blue and black.
  const Tensor weights =
      Tensor::Of<float>({0, -1, -1, 1, -1, 0, -1, 1, -1, -1, 0, 1, -1, -1, -1}, {3, 5});
  const Tensor bias = Tensor::Of<float>({2.5, 0, 0, 0, 0}, {5});
  return ops::Softmax(
      ops::Scale(ops::Add(ops::Matmul(Colors(x, 8), weights), bias), {.scale = 10}));
}

// By how much further right the red is than the blue.
Tensor Classify(const Tensor& x) {
  const Tensor redness = ops::Matmul(Colors(x, 1), Tensor::Of<float>({-1, 0, 1}, {3}));
  std::vector<float> ramp(2 * 192);
  for (int i = 0; i < 192; ++i) ramp[2 * i + 1] = static_cast<float>(i) / 100;
  return ops::Softmax(ops::Matmul(redness, Tensor::Of(ramp, {192, 2})));
}

void Save(Tensor (*function)(const Tensor&), const std::filesystem::path& folder) {
  GraphBuilder graph;
  const Tensor x = graph.Input("x", DataType::kFloat32, {-1, 3, -1, -1});
  graph.Build({{"y", function(x)}}).Save(folder / "inference");
}

// Uncompressed. A null page has its pixels past the end of the file.
std::string TiffOf(const std::vector<const ToyPage*>& pages) {
  std::string file("II*\0", 4);
  const auto put = [&](auto number) {
    file.append(reinterpret_cast<const char*>(&number), sizeof(number));
  };
  const auto here = [&] { return static_cast<int32_t>(file.size()); };
  for (const ToyPage* page : pages) {
    const auto [bytes, width, height, format, stride] =
        (page != nullptr ? page : pages[0])->pixels();
    const auto size = static_cast<int32_t>(bytes.size());
    put(here() + 4 + size);
    const int32_t start = page != nullptr ? here() : 1 << 30;
    file.append(reinterpret_cast<const char*>(bytes.data()), size);
    const std::map<int16_t, int32_t> tags = {{256, width}, {257, height}, {258, 8},   {262, 2},
                                             {273, start}, {277, 3},      {279, size}};
    put(static_cast<int16_t>(tags.size()));
    for (const auto& [tag, value] : tags) {
      constexpr int16_t kOfFourBytes = 4;
      put(tag);
      put(kOfFourBytes);
      put(1);
      put(value);
    }
  }
  put(0);
  return file;
}

}  // namespace
}  // namespace skiff::testing

int main(int argc, char** argv) {
  using namespace skiff::testing;
  if (argc != 2) return 2;
  const std::filesystem::path folder = argv[1];
  Save(Detect, folder / "det");
  Save(Recognize, folder / "rec");
  Save(Classify, folder / "cls");
  std::ofstream(folder / "rec/toy_dict.txt") << "红\ng\nb\n";
  const ToyPage page = ToyPage(320, 192).Write("rg b", 40, 30).Write("gb", 100, 120);
  const ToyPage other = ToyPage(320, 192).Write("bg", 40, 30);
  std::ofstream(folder / "page.bmp", std::ios::binary) << page.AsBmp();
  std::ofstream(folder / "pages.tif", std::ios::binary) << TiffOf({&page, nullptr, &other});
  WriteTaskToys(folder / "tasks");
}
