#include "settings.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "byte_source.h"
#include "failures.h"
#include "yaml.h"

namespace skiff::vision {
namespace {

constexpr size_t kDeepestNesting = 32;
constexpr size_t kLongestKey = 64;
constexpr int kLargestSize = 1 << 15;

// A mapping or a sequence that is being read.
struct Level {
  bool is_mapping;
  // The last two keys that lead to the next value, if a key does not come first.
  std::string outer_key = {};
  std::string key = {};
  bool wants_key = is_mapping;
};

// Paddle also writes such numbers as "1./255.".
std::optional<double> ParseNumber(std::string_view text) {
  const std::pair<std::string_view, std::string_view> parts =
      absl::StrSplit(text, absl::MaxSplits('/', 1));
  double above = 0;
  double below = 1;
  const bool parses = absl::SimpleAtod(parts.first, &above) &&
                      (parts.second.empty() || absl::SimpleAtod(parts.second, &below));
  return parses && std::isfinite(above / below) ? std::optional(above / below) : std::nullopt;
}

}  // namespace

std::filesystem::path FolderOf(const std::filesystem::path& model) {
  if (std::filesystem::is_directory(model)) return model;
  return model.has_parent_path() ? model.parent_path() : ".";
}

Settings::Settings(const std::filesystem::path& model) : path_(FolderOf(model) / "inference.yml") {
  if (!std::filesystem::exists(path_)) return;
  About(Quoted(path_), [&] { Parse(ReadFile(path_, /*most_megabytes=*/16)); });
}

void Settings::Parse(std::string_view yaml) {
  if (yaml.starts_with("version https://git-lfs")) {
    Fail(ErrorCode::kDataLoss, "it is a Git LFS pointer; run `git lfs pull`");
  }
  yaml_parser_t parser;
  if (yaml_parser_initialize(&parser) == 0) throw std::bad_alloc();
  const absl::Cleanup free_parser = [&] { yaml_parser_delete(&parser); };
  yaml_parser_set_input_string(&parser, reinterpret_cast<const uint8_t*>(yaml.data()), yaml.size());

  for (std::vector<Level> levels = {{.is_mapping = false}};;) {
    yaml_event_t event;
    if (yaml_parser_parse(&parser, &event) == 0) {
      Fail(ErrorCode::kDataLoss, "line ", parser.problem_mark.line + 1, ": ",
           parser.problem != nullptr ? parser.problem : "it is not YAML");
    }
    const absl::Cleanup free_event = [&] { yaml_event_delete(&event); };
    Level& level = levels.back();
    switch (event.type) {
      case YAML_STREAM_END_EVENT:
        return;
      case YAML_MAPPING_START_EVENT:
      case YAML_SEQUENCE_START_EVENT:
        if (levels.size() > kDeepestNesting) Fail(ErrorCode::kDataLoss, "it is nested too deeply");
        level.wants_key = level.is_mapping && !level.wants_key;
        levels.push_back(event.type == YAML_MAPPING_START_EVENT
                             ? Level{true, level.key}
                             : Level{false, level.outer_key, level.key});
        break;
      case YAML_MAPPING_END_EVENT:
      case YAML_SEQUENCE_END_EVENT:
        levels.pop_back();
        break;
      case YAML_SCALAR_EVENT: {
        const auto& scalar = event.data.scalar;
        const std::string_view text(reinterpret_cast<const char*>(scalar.value), scalar.length);
        const bool is_null = scalar.plain_implicit != 0 && (text.empty() || text == "null");
        if (level.wants_key) {
          level.key = text.substr(0, kLongestKey);
        } else if (!is_null || !level.is_mapping) {
          values_[level.outer_key + "." + level.key].emplace_back(text);
        }
        [[fallthrough]];
      }
      case YAML_ALIAS_EVENT:
        level.wants_key = level.is_mapping && !level.wants_key;
        break;
      default:
        break;
    }
  }
}

const std::vector<std::string>& Settings::Texts(const std::string& name) const {
  static const std::vector<std::string> kNone;
  const auto found = values_.find(name);
  return found != values_.end() ? found->second : kNone;
}

std::string Settings::Text(const std::string& name) const {
  return Texts(name).empty() ? "" : Texts(name).front();
}

std::vector<double> Settings::Numbers(const std::string& name, size_t count) const {
  std::vector<double> numbers;
  for (const std::string& text : Texts(name)) {
    const std::optional<double> number = ParseNumber(text);
    if (!number || Texts(name).size() != count) {
      Refuse(name, count == 1 ? "a number" : absl::StrCat(count, " numbers"));
    }
    numbers.push_back(*number);
  }
  return numbers;
}

std::optional<double> Settings::Number(const std::string& name) const {
  const std::vector<double> numbers = Numbers(name, 1);
  return numbers.empty() ? std::nullopt : std::optional(numbers[0]);
}

std::vector<int> Settings::Sizes(const std::string& name, size_t count) const {
  std::vector<int> sizes;
  for (const double number : Numbers(name, count)) {
    if (number < 1 || number > kLargestSize) Refuse(name, absl::StrCat("from 1 to ", kLargestSize));
    sizes.push_back(static_cast<int>(number));
  }
  return sizes;
}

Normalization Settings::Override(Normalization usual) const {
  if (const std::string mode = Text("DecodeImage.img_mode"); !mode.empty())
    usual.is_bgr = mode != "RGB";
  usual.scale = Number("NormalizeImage.scale").value_or(usual.scale);
  std::ranges::copy(Numbers("NormalizeImage.mean", 3), usual.mean.begin());
  std::ranges::copy(Numbers("NormalizeImage.std", 3), usual.deviation.begin());
  if (std::ranges::min(usual.deviation) <= 0) Refuse("NormalizeImage.std", "above zero");
  return usual;
}

void Settings::Refuse(const std::string& name, std::string_view wanted) const {
  Fail(ErrorCode::kDataLoss, Quoted(path_), ": ", name, " must be ", wanted);
}

}  // namespace skiff::vision
