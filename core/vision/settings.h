#ifndef SKIFF_CORE_VISION_SETTINGS_H_
#define SKIFF_CORE_VISION_SETTINGS_H_

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "resample.h"

namespace skiff::vision {

// The folder of a model whose path is as for Model::Load.
std::filesystem::path FolderOf(const std::filesystem::path& model);

// The inference.yml beside a model, which has no settings if there is none. A setting is named by
// the last two keys that lead to it, as in "PostProcess.thresh". Getters throw for a wrong value.
class Settings {
 public:
  explicit Settings(const std::filesystem::path& model);

  // Empty if it is absent.
  const std::vector<std::string>& Texts(const std::string& name) const;
  std::string Text(const std::string& name) const;
  // `count` of them, or none.
  std::vector<double> Numbers(const std::string& name, size_t count) const;
  std::optional<double> Number(const std::string& name) const;
  // The same, for sizes in pixels.
  std::vector<int> Sizes(const std::string& name, size_t count) const;

  // `usual`, with whatever the file says instead.
  Normalization Override(Normalization usual) const;

 private:
  void Parse(std::string_view yaml);
  [[noreturn]] void Refuse(const std::string& name, std::string_view wanted) const;

  std::filesystem::path path_;
  std::map<std::string, std::vector<std::string>> values_;
};

}  // namespace skiff::vision

#endif  // SKIFF_CORE_VISION_SETTINGS_H_
