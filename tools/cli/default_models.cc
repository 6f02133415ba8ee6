#include "tools/cli/default_models.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "core/base/text.h"
#include "tools/cli/commands.h"
#include "tools/cli/hub/cache.h"

namespace skiff::cli {
namespace {

struct Reader {
  std::string_view model;
  // Each between spaces: ISO 639 codes, and PaddleOCR's own words.
  std::string_view languages;
};

constexpr Reader kRecognizers[] = {
    {"PP-OCRv6_small_rec",
     " af az bs ca cs cy da de en es et eu fi fr ga gl hr hu id is it ja ku la lb lt lv mi ms mt nb"
     " nl nn no oc pl pt qu rm ro sk sl sq sv sw tl tr uz zh ch chinese_cht french german japan"
     " latin rs_latin sr-latn "},
    {"arabic_PP-OCRv5_mobile_rec", " ar bal fa ps sd ug ur arabic "},
    {"cyrillic_PP-OCRv5_mobile_rec", " ba bg cv kk ky mk mn os sah sr tg tt cyrillic rs_cyrillic "},
    {"devanagari_PP-OCRv5_mobile_rec", " bho hi mai mr ne sa devanagari "},
    {"el_PP-OCRv5_mobile_rec", " el "},
    {"eslav_PP-OCRv5_mobile_rec", " be ru uk "},
    {"korean_PP-OCRv5_mobile_rec", " ko korean "},
    {"ta_PP-OCRv5_mobile_rec", " ta "},
    {"te_PP-OCRv5_mobile_rec", " te "},
    {"th_PP-OCRv5_mobile_rec", " th "},
};

std::string NameOnHub(std::string_view model) {
  return absl::StrCat("PaddlePaddle/", model, "_onnx");
}

}  // namespace

std::string DefaultModels::Detector() { return NameOnHub("PP-OCRv6_tiny_det"); }

std::string DefaultModels::Recognizer() const {
  const std::string whole = language.empty() ? "en" : absl::AsciiStrToLower(language);
  const bool is_plain =
      whole.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_") == std::string::npos;
  // As in "pt-BR".
  for (const std::string& code : {whole, whole.substr(0, whole.find_first_of("-_"))}) {
    for (const auto& [model, languages] : kRecognizers) {
      if (is_plain && absl::StrContains(languages, " " + code + " ")) return NameOnHub(model);
    }
  }
  throw UsageError(
      "--lang: no recogniser is known for " + Quoted(language) +
      "; give a code such as en, de, zh, ja, ko, ru, el, ar, hi or th, or a model with --rec");
}

std::string DefaultModels::Draft() const {
  // The tiny recogniser has no kana, so it would doubt every line of Japanese.
  const bool has_draft = Recognizer() == NameOnHub(kRecognizers[0].model) &&
                         !absl::StartsWithIgnoreCase(language, "ja");
  return has_draft ? NameOnHub("PP-OCRv6_tiny_rec") : "";
}

std::filesystem::path DefaultModels::FolderOf(const std::string& name) const {
  const auto is_model = [](const std::filesystem::path& file) {
    return file.extension() == ".onnx";
  };
  const std::optional<std::filesystem::path> cached = CachedModel({name});
  if (cached && std::ranges::any_of(ContentsOf(*cached), is_model)) return *cached;
  try {
    return PullModel({name});
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(absl::StrCat(
        error.what(), "\nOCR needs its models once. With a network, run: ", CommandToFetch()));
  }
}

std::string DefaultModels::CommandToFetch() const {
  return absl::StrCat("skiff pull ocr", language.empty() ? "" : " --lang ", language);
}

}  // namespace skiff::cli
