#include "settings.h"

#include <cmath>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "byte_source.h"
#include "core/base/file_system.h"
#include "failures.h"
#include "yaml.h"

namespace skiff::vision {
namespace {

constexpr size_t kDeepestNesting = 32;
constexpr size_t kLongestKeyShown = 64;
constexpr int kLargestSize = 1 << 15;

enum class Kind { kNull, kScalar, kList, kMap };

std::optional<double> ParseNumber(std::string_view text) {
  const std::pair<std::string_view, std::string_view> parts =
      absl::StrSplit(text, absl::MaxSplits('/', 1));
  double above = 0;
  double below = 1;
  const bool parses = absl::SimpleAtod(parts.first, &above) &&
                      (parts.second.empty() || absl::SimpleAtod(parts.second, &below));
  return parses && std::isfinite(above / below) ? std::optional(above / below) : std::nullopt;
}

template <class T>
std::optional<T> First(std::vector<T> values) {
  return values.empty() ? std::nullopt : std::optional(std::move(values[0]));
}

}  // namespace

struct Setting::Node {
  // A list of the documents in `yaml`.
  static Node Parse(std::string_view yaml);

  const Node* Find(std::string_view key) const {
    for (size_t i = 0; i < children.size(); ++i) {
      if (kind == Kind::kMap && i % 2 == 0 && children[i].text == key) return &children[i + 1];
      if (const Node* found = children[i].Find(key)) return found;
    }
    return nullptr;
  }

  Kind kind = Kind::kNull;
  // A null has its text too: in a list of labels, `null` is a word like any other.
  std::string text = {};
  // The members of a list, or the keys and values of a map in turn.
  std::vector<Node> children = {};
};

struct Setting::File {
  std::filesystem::path path;
  Node documents;
};

Setting::Node Setting::Node::Parse(std::string_view yaml) {
  if (yaml.starts_with("version https://git-lfs")) {
    Fail(ErrorCode::kDataLoss, "it is a Git LFS pointer; run `git lfs pull`");
  }
  yaml_parser_t parser;
  if (yaml_parser_initialize(&parser) == 0) throw std::bad_alloc();
  const absl::Cleanup free_parser = [&] { yaml_parser_delete(&parser); };
  yaml_parser_set_input_string(&parser, reinterpret_cast<const uint8_t*>(yaml.data()), yaml.size());

  // The maps and lists that have begun and not ended, the outermost first.
  for (std::vector<Node> open = {{Kind::kList}};;) {
    yaml_event_t event;
    if (yaml_parser_parse(&parser, &event) == 0) {
      Fail(ErrorCode::kDataLoss, "line ", parser.problem_mark.line + 1, ": ",
           parser.problem != nullptr ? parser.problem : "it is not YAML");
    }
    const absl::Cleanup free_event = [&] { yaml_event_delete(&event); };
    switch (event.type) {
      case YAML_STREAM_END_EVENT:
        return std::move(open.front());
      case YAML_MAPPING_START_EVENT:
      case YAML_SEQUENCE_START_EVENT:
        if (open.size() > kDeepestNesting) Fail(ErrorCode::kDataLoss, "it is nested too deeply");
        open.push_back({event.type == YAML_MAPPING_START_EVENT ? Kind::kMap : Kind::kList});
        break;
      case YAML_MAPPING_END_EVENT:
      case YAML_SEQUENCE_END_EVENT:
        open[open.size() - 2].children.push_back(std::move(open.back()));
        open.pop_back();
        break;
      case YAML_SCALAR_EVENT: {
        const auto& scalar = event.data.scalar;
        std::string text(reinterpret_cast<const char*>(scalar.value), scalar.length);
        const bool is_null = scalar.plain_implicit != 0 && (text.empty() || text == "null");
        open.back().children.push_back({is_null ? Kind::kNull : Kind::kScalar, std::move(text)});
        break;
      }
      case YAML_ALIAS_EVENT:
        if (open.back().kind == Kind::kMap) open.back().children.emplace_back();
        break;
      default:
        break;
    }
  }
}

std::filesystem::path FolderOf(const std::filesystem::path& model) {
  if (os::KindAt(model) == os::EntryKind::kFolder) return model;
  return model.has_parent_path() ? model.parent_path() : ".";
}

Setting::Setting(std::shared_ptr<const File> file, const Node* node, std::string name)
    : file_(std::move(file)), node_(node), name_(std::move(name)) {}

Setting Setting::Read(const std::filesystem::path& file) {
  const auto read = std::make_shared<const File>(
      file, About(Quoted(file), [&] {
        const bool exists = os::KindAt(file) != os::EntryKind::kNothing;
        return exists ? Node::Parse(ReadFile(file, /*most_megabytes=*/16)) : Node();
      }));
  const std::vector<Node>& documents = read->documents.children;
  return {read, documents.empty() ? nullptr : documents.data(), ""};
}

bool Setting::is_absent() const { return node_ == nullptr || node_->kind == Kind::kNull; }

Setting Setting::Child(std::string_view key, const Node* node) const {
  return {file_, node,
          absl::StrCat(name_, name_.empty() ? "" : ".", key.substr(0, kLongestKeyShown))};
}

Setting Setting::operator[](std::string_view key) const {
  if (is_absent()) return Child(key, nullptr);
  if (node_->kind != Kind::kMap) Refuse("a map");
  for (size_t i = 0; i < node_->children.size(); i += 2) {
    if (node_->children[i].text == key) return Child(key, &node_->children[i + 1]);
  }
  return Child(key, nullptr);
}

Setting Setting::Find(std::string_view key) const {
  return Child(key, is_absent() ? nullptr : node_->Find(key));
}

std::vector<std::pair<std::string, Setting>> Setting::Entries() const {
  if (is_absent()) return {};
  if (node_->kind != Kind::kMap) Refuse("a map");
  std::vector<std::pair<std::string, Setting>> entries;
  for (size_t i = 0; i < node_->children.size(); i += 2) {
    const std::string& key = node_->children[i].text;
    entries.emplace_back(key, Child(key, &node_->children[i + 1]));
  }
  return entries;
}

std::vector<Setting> Setting::Members() const {
  if (is_absent()) return {};
  if (node_->kind != Kind::kList) Refuse("a list");
  std::vector<Setting> members;
  members.reserve(node_->children.size());
  for (const Node& member : node_->children) {
    members.push_back({file_, &member, absl::StrCat(name_, "[", members.size(), "]")});
  }
  return members;
}

std::vector<std::string> Setting::Scalars(std::string_view wanted) const {
  if (is_absent()) return {};
  if (node_->kind == Kind::kScalar) return {node_->text};
  if (node_->kind == Kind::kMap) Refuse(wanted);
  std::vector<std::string> texts;
  for (const Node& member : node_->children) {
    if (member.kind == Kind::kList || member.kind == Kind::kMap) Refuse(wanted);
    texts.push_back(member.text);
  }
  return texts;
}

std::optional<std::string> Setting::Text() const {
  std::vector<std::string> texts = Scalars("text");
  if (texts.size() > 1) Refuse("text");
  return First(std::move(texts));
}

std::vector<std::string> Setting::Texts() const { return Scalars("a list of texts"); }

std::optional<double> Setting::Number() const { return First(Numbers(1)); }

std::vector<double> Setting::Numbers(size_t count) const {
  const std::string wanted = count == 1 ? "a number" : absl::StrCat(count, " numbers");
  const std::vector<std::string> texts = Scalars(wanted);
  std::vector<double> numbers;
  for (const std::string& text : texts) {
    const std::optional<double> number = ParseNumber(text);
    if (!number || texts.size() != count) Refuse(wanted);
    numbers.push_back(*number);
  }
  return numbers;
}

std::optional<int> Setting::Size() const { return First(Sizes(1)); }

std::vector<int> Setting::Sizes(size_t count) const {
  std::vector<int> sizes;
  for (const double number : Numbers(count)) {
    if (number < 1 || number > kLargestSize) Refuse(absl::StrCat("from 1 to ", kLargestSize));
    sizes.push_back(static_cast<int>(number));
  }
  return sizes;
}

void Setting::Refuse(std::string_view wanted) const {
  Fail(ErrorCode::kDataLoss, Quoted(file_->path), ": ", name_.empty() ? "it" : name_, " must be ",
       wanted);
}

}  // namespace skiff::vision
