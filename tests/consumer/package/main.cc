// Usage: consumer DEMO_FOLDER
#include <google/protobuf/wrappers.pb.h>

#include <cstdio>
#include <cstdlib>
#include <iostream>

#include "absl/strings/str_cat.h"
#include "digits.h"
#include "jpeglib.h"
#include "skiff/skiff.h"

// Its blocks are not malloc's, so the heap aborts if one is freed by the wrong side.
constexpr size_t kHeader = 16;
[[gnu::noinline]] void* operator new(size_t bytes) {
  return static_cast<char*>(std::malloc(bytes + kHeader)) + kHeader;
}
[[gnu::noinline]] void operator delete(void* block) noexcept {
  if (block != nullptr) std::free(static_cast<char*>(block) - kHeader);
}
void operator delete(void* block, size_t /*bytes*/) noexcept { operator delete(block); }

// Whether Skiff decodes a grey pixel that this program's libjpeg has encoded.
bool ReadsOwnJpeg() {
  jpeg_error_mgr errors{};
  jpeg_compress_struct jpeg{};
  jpeg.err = jpeg_std_error(&errors);
  jpeg_create_compress(&jpeg);
  unsigned char* file = nullptr;
  unsigned long bytes = 0;
  jpeg_mem_dest(&jpeg, &file, &bytes);
  jpeg.image_width = jpeg.image_height = jpeg.input_components = 1;
  jpeg.in_color_space = JCS_GRAYSCALE;
  jpeg_set_defaults(&jpeg);
  jpeg_start_compress(&jpeg, TRUE);
  JSAMPLE grey = 128;
  JSAMPROW row = &grey;
  jpeg_write_scanlines(&jpeg, &row, 1);
  jpeg_finish_compress(&jpeg);
  return skiff::DecodeImage(std::as_bytes(std::span(file, bytes))).ToVector<uint8_t>()[0] == grey;
}

int main(int argc, char** argv) {
  if (argc != 2 || !ReadsOwnJpeg()) return 2;
  const std::filesystem::path demo = argv[1];
  google::protobuf::StringValue path;
  path.set_value((demo / "pdmodel").string());  // The format that Skiff reads with protobuf.
  google::protobuf::StringValue copy;
  if (!copy.ParseFromString(path.SerializeAsString())) return 1;

  const skiff::Tensor images = skiff::Tensor::Load(demo / "images.npy");
  const skiff::Tensor labels = skiff::Tensor::Load(demo / "labels.npy");
  const auto is_right = [&](const skiff::Tensor& scores) {
    return skiff::ops::Argmax(scores).ToVector<int64_t>() == labels.ToVector<int64_t>();
  };
  const auto [bound_scores] = Digits(demo / "pir").Run({.image = images});
  if (!is_right(bound_scores) || !is_right(skiff::Model::Load(copy.value()).Run({images})[0])) {
    return 1;
  }
  if (skiff::ResourcesHeld().bytes == 0) return 1;
  try {
    skiff::Model::Load(demo / "absent");
  } catch (const skiff::Error&) {
    std::cout << absl::StrCat("Skiff ", skiff::Version(), " ran beside protobuf ",
                              GOOGLE_PROTOBUF_VERSION, "\n");
    return std::uncaught_exceptions() == 0 && std::current_exception() != nullptr ? 0 : 1;
  }
  return 1;
}
