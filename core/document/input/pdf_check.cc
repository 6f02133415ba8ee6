#include "core/document/input/pdf_check.h"

#include <array>

#include "absl/strings/ascii.h"

namespace skiff::document {
namespace {

// PDFium takes some hundreds of bytes for each mark.
constexpr int64_t kMostMarks = 5'000'000;
// PDFium goes no deeper.
constexpr int kDeepestForm = 40;

// Whether the operator draws a path, a string or an image, or saves a state.
bool MakesMark(std::string_view token) {
  constexpr std::array kOperators = {"f", "F",  "f*", "b",  "B",  "b*", "B*", "s", "S",
                                     "'", "\"", "Tj", "TJ", "Do", "sh", "BI", "q"};
  return token[0] != '/' && !absl::ascii_isdigit(token[0]) &&
         std::ranges::count(kOperators, token) > 0;
}

}  // namespace

class PdfChecker::Visit {
 public:
  Visit(const PdfChecker& checker, const CallLimits& limits)
      : checker_(checker), objects_(checker.objects_), limits_(limits) {}

  ImageVerdict Page(const PdfValue& page) && {
    std::string drawing;
    for (const PdfValue& contents : objects_.ContentsOf(page)) {
      const PdfValue stream = objects_.Resolved(contents);
      if (!stream.stream && contents.kind == PdfValue::Kind::kReference) RefuseLostObject();
      absl::StrAppend(&drawing, objects_.Unpack(stream, limits_).bytes, " ");
      Work{std::ssize(drawing)}.Check();
    }
    Drawing(drawing, checker_.resources_.Of(page["/Resources"]), 0);
    const PdfValue annotations = objects_.Resolved(page["/Annots"]);
    for (const PdfValue& reference : annotations.members) {
      constexpr int64_t kHiddenOrNotForScreens = 2 | 32;
      const PdfValue annotation = objects_.Resolved(reference);
      if ((annotation["/F"].number() & kHiddenOrNotForScreens) == 0)
        Use(objects_.Resolved(annotation["/AP"])["/N"], {}, 0);
    }
    return verdict_;
  }

 private:
  // A form counts each time that it is drawn.
  struct Work {
    void Check() const {
      if (bytes <= kMostUnpackedBytes && marks <= kMostMarks) return;
      Fail(ErrorCode::kResourceExhausted, "it draws more than the limit of ", kMostMarks,
           " marks or ", kMostUnpackedBytes / 1'000'000, " MB");
    }

    int64_t bytes = 0;
    int64_t marks = 0;
  };

  Work Drawing(std::string_view drawing, const PdfResources& resources, int depth) {
    Work work{std::ssize(drawing)};
    PdfParser parser(drawing);
    for (std::string_view token; !(token = parser.Token()).empty();) {
      if (!MakesMark(token)) continue;
      ++work.marks;
      work.Check();
      limits_.CheckTime();
      if (token == "BI") UseImage(parser.InlineImage());
    }
    for (const auto& [name, count] : NamesIn(drawing)) {
      for (size_t i = 0; i < resources.lists.size(); ++i) {
        const PdfResources::Entry* entry = resources.Find(i, name);
        if (entry == nullptr) continue;
        const std::string_view kind = PdfResources::kKinds[i];
        if (kind == "/Font") {
          UseFont(entry->value, depth);
        } else if (const Work own = Use(entry->value, resources, depth); kind == "/XObject") {
          work = {work.bytes + own.bytes * count, work.marks + own.marks * count};
          work.Check();
        }
      }
    }
    return work;
  }

  void UseImage(const PdfValue& image) {
    verdict_ = std::max(verdict_, CheckImage(image, objects_, limits_));
  }

  void UseFont(const PdfValue& font, int depth) {
    if (const std::lock_guard lock(checker_.mutex_); checker_.sound_fonts_.contains(font.number()))
      return;
    About("a font of it", [&] { Use(font, {}, depth); });
    const std::lock_guard lock(checker_.mutex_);
    if (font.kind == PdfValue::Kind::kReference) checker_.sound_fonts_.insert(font.number());
  }

  // A form has the lists of what draws it, where it has none of its own.
  Work Use(const PdfValue& value, const PdfResources& outer, int depth) {
    if (value.kind == PdfValue::Kind::kWord || ++depth > kDeepestForm) return {};
    const bool is_shared = value.kind == PdfValue::Kind::kReference;
    if (is_shared && !seen_.try_emplace(value.number()).second) return seen_[value.number()];
    limits_.CheckTime();
    const PdfValue object = objects_.Required(value);
    Work work;
    if (object["/Subtype"].is("/Image")) {
      UseImage(object);
    } else if (object.stream) {
      const std::string bytes = objects_.Unpack(object, limits_).bytes;
      PdfResources own = checker_.resources_.Of(object["/Resources"]);
      for (size_t i = 0; i < own.lists.size(); ++i) {
        if (own.lists[i] == nullptr) own.lists[i] = outer.lists[i];
      }
      if (object["/Subtype"].is("/Form") || !object["/BBox"].is_null())
        work = Drawing(bytes, own, depth);
    }
    for (const PdfValue& part : PartsOf(object)) Use(part, {}, depth);
    return is_shared ? seen_[value.number()] = work : work;
  }

  std::vector<PdfValue> PartsOf(const PdfValue& object) const {
    if (object.kind == PdfValue::Kind::kArray) return object.members;
    std::vector<PdfValue> parts = objects_.Required(object["/CharProcs"]).members;
    if (const PdfValue space = objects_.Required(object["/ColorSpace"]);
        space.first().is("/Indexed") && !space.members.empty())
      parts.push_back(space.members.back());
    for (const char* key : {"/DescendantFonts", "/FontDescriptor", "/FontFile", "/FontFile2",
                            "/FontFile3", "/Encoding", "/CIDToGIDMap", "/Mask", "/SMask", "/G"})
      parts.push_back(object[key]);
    return parts;
  }

  const PdfChecker& checker_;
  const PdfObjects& objects_;
  const CallLimits& limits_;
  std::map<int64_t, Work> seen_;
  ImageVerdict verdict_ = ImageVerdict::kSound;
};

ImageVerdict PdfChecker::CheckPage(int index, const CallLimits& limits) const {
  resources_.TurnPage();
  return Visit(*this, limits).Page(objects_.Page(index));
}

}  // namespace skiff::document
