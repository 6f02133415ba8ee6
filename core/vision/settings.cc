#include "settings.h"

#include <cmath>
#include <deque>
#include <map>
#include <set>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/ascii.h"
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
constexpr int64_t kMostMegabytes = 16;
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
  const Node& Resolved() const { return anchored != nullptr ? *anchored : *this; }

  // It does not look within an alias, whose value it passes where that is written.
  const Node* Find(std::string_view key) const {
    if (is_alias) return nullptr;
    const std::vector<Node>& own = Resolved().children;
    for (size_t i = 0; i < own.size(); ++i) {
      if (Resolved().kind == Kind::kMap && i % 2 == 0 && own[i].Resolved().text == key)
        return &own[i + 1];
      if (const Node* found = own[i].Find(key)) return found;
    }
    return nullptr;
  }

  // Calls `visit(key, value)` for each entry of a map: its own, and then those that it merges in.
  template <class Visit>
  void ForEachEntry(const Visit& visit) const {
    std::vector<const Node*> maps = {this};
    std::set<const Node*> seen = {this};
    for (size_t next = 0; next < maps.size(); ++next) {
      const std::vector<Node>& entries = maps[next]->children;
      for (size_t i = 0; i < entries.size(); i += 2) {
        const std::string& key = entries[i].Resolved().text;
        const Node& value = entries[i + 1].Resolved();
        if (key != "<<") {
          visit(key, entries[i + 1]);
        } else if (value.kind != Kind::kList || seen.insert(&value).second) {
          for (const Node& one :
               value.kind == Kind::kList ? value.children : std::span(&value, 1)) {
            const Node& map = one.Resolved();
            if (map.kind == Kind::kMap && seen.insert(&map).second) maps.push_back(&map);
          }
        }
      }
    }
  }

  Kind kind = Kind::kNull;
  // From 1.
  size_t line = 0;
  // A null has its text too: in a list of labels, `null` is a word like any other.
  std::string text = {};
  // The members of a list, or the keys and values of a map in turn.
  std::vector<Node> children = {};
  // If the node has an anchor or is an alias, this has its value. The file owns it.
  const Node* anchored = nullptr;
  bool is_alias = false;
};

struct Setting::File {
  void Parse(std::string_view yaml);

  // For errors.
  std::string origin;
  // A list.
  Node documents = {};
  std::deque<Node> anchored = {};
};

void Setting::File::Parse(std::string_view yaml) {
  if (yaml.starts_with("version https://git-lfs")) {
    Fail(ErrorCode::kDataLoss, "it is a Git LFS pointer; run `git lfs pull`");
  }
  yaml_parser_t parser;
  if (yaml_parser_initialize(&parser) == 0) throw std::bad_alloc();
  const absl::Cleanup free_parser = [&] { yaml_parser_delete(&parser); };
  yaml_parser_set_input_string(&parser, reinterpret_cast<const uint8_t*>(yaml.data()), yaml.size());

  // The maps and lists that have begun and not ended, the outermost first, with their anchors.
  std::vector<std::pair<Node, std::string>> open = {{{Kind::kList}, ""}};
  std::map<std::string, const Node*> anchors;
  const auto text_of = [](const uint8_t* name) {
    return std::string(name != nullptr ? reinterpret_cast<const char*>(name) : "");
  };
  const auto add = [&](Node node, const std::string& anchor) {
    if (!anchor.empty()) {
      anchors[anchor] = &anchored.emplace_back(std::move(node));
      node = {.anchored = anchors[anchor]};
    }
    open.back().first.children.push_back(std::move(node));
  };
  for (;;) {
    yaml_event_t event;
    if (yaml_parser_parse(&parser, &event) == 0) {
      // A fault in the bytes themselves has only an offset.
      const size_t line = parser.error == YAML_READER_ERROR
                              ? std::ranges::count(yaml.substr(0, parser.problem_offset), '\n')
                              : parser.problem_mark.line;
      Fail(ErrorCode::kDataLoss, "line ", line + 1, ": ",
           parser.problem != nullptr ? parser.problem : "it is not YAML");
    }
    const absl::Cleanup free_event = [&] { yaml_event_delete(&event); };
    const size_t line = event.start_mark.line + 1;
    switch (event.type) {
      case YAML_STREAM_END_EVENT:
        documents = std::move(open.front().first);
        return;
      case YAML_MAPPING_START_EVENT:
        open.emplace_back(Node{Kind::kMap, line}, text_of(event.data.mapping_start.anchor));
        break;
      case YAML_SEQUENCE_START_EVENT:
        open.emplace_back(Node{Kind::kList, line}, text_of(event.data.sequence_start.anchor));
        break;
      case YAML_MAPPING_END_EVENT:
      case YAML_SEQUENCE_END_EVENT: {
        auto [node, anchor] = std::move(open.back());
        open.pop_back();
        add(std::move(node), anchor);
        break;
      }
      case YAML_SCALAR_EVENT: {
        const auto& scalar = event.data.scalar;
        std::string text(reinterpret_cast<const char*>(scalar.value), scalar.length);
        const bool is_null =
            scalar.plain_implicit != 0 && (text.empty() || text == "null" || text == "~");
        add({is_null ? Kind::kNull : Kind::kScalar, line, std::move(text)}, text_of(scalar.anchor));
        break;
      }
      case YAML_ALIAS_EVENT: {
        const auto found = anchors.find(text_of(event.data.alias.anchor));
        if (found == anchors.end())
          Fail(ErrorCode::kDataLoss, "line ", line, ": no anchor of that name has ended before it");
        add({.line = line, .anchored = found->second, .is_alias = true}, "");
        break;
      }
      default:
        break;
    }
    if (open.size() > kDeepestNesting + 1)
      Fail(ErrorCode::kDataLoss, "line ", line, ": it is nested too deeply");
  }
}

std::filesystem::path FolderOf(const std::filesystem::path& model) {
  if (os::KindAt(model) == os::EntryKind::kFolder) return model;
  return model.has_parent_path() ? model.parent_path() : ".";
}

Setting::Setting(std::shared_ptr<const File> file, const Node* node, std::string name)
    : file_(std::move(file)),
      node_(node != nullptr ? &node->Resolved() : nullptr),
      name_(std::move(name)) {}

Setting Setting::Read(const std::filesystem::path& file) {
  const bool exists = os::KindAt(file) != os::EntryKind::kNothing;
  return Parse(exists ? About(Quoted(file), [&] { return ReadFile(file, kMostMegabytes); }) : "",
               Quoted(file));
}

Setting Setting::Parse(std::string_view yaml, std::string origin) {
  const auto file = std::make_shared<File>(File{std::move(origin)});
  if (!yaml.empty()) About(file->origin, [&] { file->Parse(yaml); });
  const std::vector<Node>& documents = file->documents.children;
  return {file, documents.empty() ? nullptr : documents.data(), ""};
}

bool Setting::is_absent() const { return node_ == nullptr || node_->kind == Kind::kNull; }

Setting Setting::Child(std::string_view key, const Node* node) const {
  return {file_, node,
          absl::StrCat(name_, name_.empty() ? "" : ".", key.substr(0, kLongestKeyShown))};
}

Setting Setting::operator[](std::string_view key) const {
  if (is_absent()) return Child(key, nullptr);
  if (node_->kind != Kind::kMap) Refuse("a map");
  const Node* found = nullptr;
  node_->ForEachEntry([&](const std::string& name, const Node& value) {
    if (found == nullptr && name == key) found = &value;
  });
  return Child(key, found);
}

Setting Setting::Find(std::string_view key) const {
  return Child(key, is_absent() ? nullptr : node_->Find(key));
}

std::vector<std::pair<std::string, Setting>> Setting::Entries() const {
  if (is_absent()) return {};
  if (node_->kind != Kind::kMap) Refuse("a map");
  std::vector<std::pair<std::string, Setting>> entries;
  std::set<std::string_view> keys;
  node_->ForEachEntry([&](const std::string& key, const Node& value) {
    if (keys.insert(key).second) entries.emplace_back(key, Child(key, &value));
  });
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
  int64_t bytes = 0;
  for (const Node& written : node_->children) {
    const Node& member = written.Resolved();
    if (member.kind == Kind::kList || member.kind == Kind::kMap) Refuse(wanted);
    // Aliases could repeat a long text without end.
    bytes += std::ssize(member.text);
    if (bytes > kMostMegabytes << 20) Refuse("shorter");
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

std::optional<bool> Setting::Flag() const {
  const std::optional<std::string> text = Text();
  if (!text) return std::nullopt;
  const std::string word = absl::AsciiStrToLower(*text);
  if (word == "true" || word == "yes" || word == "on" || word == "1") return true;
  if (word == "false" || word == "no" || word == "off" || word == "0") return false;
  Refuse("true or false");
}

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

std::string Setting::Line() const {
  return node_ != nullptr ? absl::StrCat(" (line ", node_->line, ")") : "";
}

void Setting::Refuse(std::string_view wanted) const {
  Fail(ErrorCode::kDataLoss, file_->origin, ": ", name_.empty() ? "it" : name_, " must be ", wanted,
       Line());
}

void Setting::RefuseAsUnknown(std::string_view what) const {
  constexpr size_t kLongestShown = 200;
  Fail(ErrorCode::kUnimplemented, file_->origin, ": Skiff does not know ",
       what.substr(0, kLongestShown), Line());
}

}  // namespace skiff::vision
