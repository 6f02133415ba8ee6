#ifndef SKIFF_CORE_VISION_LOAD_MODEL_H_
#define SKIFF_CORE_VISION_LOAD_MODEL_H_

#include <filesystem>

#include "skiff/model.h"

namespace skiff::vision {

// A pipeline never saves its models, or builds on them.
inline Model LoadWithoutSource(const std::filesystem::path& path, LoadOptions options) {
  options.keep_source = false;
  return Model::Load(path, options);
}

}  // namespace skiff::vision

#endif  // SKIFF_CORE_VISION_LOAD_MODEL_H_
