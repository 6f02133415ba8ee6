// The YAML file in which a model says how its images are prepared and its results are read.
#ifndef SKIFF_CORE_VISION_SETTINGS_H_
#define SKIFF_CORE_VISION_SETTINGS_H_

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace skiff::vision {

// The folder of a model whose path is as for Model::Load.
std::filesystem::path FolderOf(const std::filesystem::path& model);

// A part of a settings file: a map, a list or a scalar. Aliases and `<<` are followed. What the
// file lacks, or gives as null, is absent, and every getter then returns nothing. A getter that
// finds another kind of value than it wants throws kDataLoss, naming the file, the key and the
// line. Copies share the file.
class Setting {
 public:
  // The file's first document, which is absent if there is no such file. Throws kDataLoss, with the
  // line, if it is not YAML or nests too deeply, and kResourceExhausted past 16 MB.
  static Setting Read(const std::filesystem::path& file);
  // The same for some text, which errors call `origin`.
  static Setting Parse(std::string_view yaml, std::string origin);

  bool is_absent() const;

  // The value of a key of this map.
  Setting operator[](std::string_view key) const;
  // The first value that has this key, at any depth.
  Setting Find(std::string_view key) const;
  // The keys and values of a map, and the members of a list, in the file's order.
  std::vector<std::pair<std::string, Setting>> Entries() const;
  std::vector<Setting> Members() const;

  // In all of these, a scalar and a list of one scalar are the same.
  std::optional<std::string> Text() const;
  std::vector<std::string> Texts() const;
  std::optional<bool> Flag() const;
  // A number may be a fraction, as in "1./255.".
  std::optional<double> Number() const;
  std::vector<double> Numbers(size_t count) const;
  // Numbers of pixels, from 1 to 32,768.
  std::optional<int> Size() const;
  std::vector<int> Sizes(size_t count) const;

  // Throws that this setting "must be `wanted`".
  [[noreturn]] void Refuse(std::string_view wanted) const;
  // Throws kUnimplemented: this setting is `what`, which Skiff does not know.
  [[noreturn]] void RefuseAsUnknown(std::string_view what) const;

 private:
  struct Node;
  struct File;

  Setting(std::shared_ptr<const File> file, const Node* node, std::string name);

  std::string Line() const;
  Setting Child(std::string_view key, const Node* node) const;
  std::vector<std::string> Scalars(std::string_view wanted) const;

  std::shared_ptr<const File> file_;
  // Null if the file lacks the setting.
  const Node* node_;
  // For errors: the keys that led here, as in "PreProcess.transform_ops[2]".
  std::string name_;
};

}  // namespace skiff::vision

#endif  // SKIFF_CORE_VISION_SETTINGS_H_
