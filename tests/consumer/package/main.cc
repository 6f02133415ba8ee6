// Usage: consumer DEMO_FOLDER
#include <google/protobuf/wrappers.pb.h>

#include <iostream>

#include "digits.h"
#include "skiff/skiff.h"

int main(int argc, char** argv) {
  if (argc != 2) return 2;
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
  try {
    skiff::Model::Load(demo / "absent");
  } catch (const skiff::Error&) {
    std::cout << "Skiff " << skiff::Version() << " ran beside protobuf " << GOOGLE_PROTOBUF_VERSION
              << '\n';
    return 0;
  }
  return 1;
}
