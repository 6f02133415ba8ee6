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
      absl::StrAppend(&drawing, objects_.Unpack(Required(contents), limits_).bytes, " ");
      Work{std::ssize(drawing)}.Check();
    }
    Drawing(drawing, Required(page["/Resources"]), 0);
    const PdfValue annotations = objects_.Resolved(page["/Annots"]);
    for (const PdfValue& annotation : annotations.members)
      Use(objects_.Resolved(objects_.Resolved(annotation)["/AP"])["/N"], {}, 0);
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

  PdfValue Required(const PdfValue& value) const {
    PdfValue object = objects_.Resolved(value);
    if (object.is_null() && value.kind == PdfValue::Kind::kReference)
      Fail(ErrorCode::kDataLoss, "the PDF is damaged: it lacks what this page draws");
    return object;
  }

  Work Drawing(std::string_view drawing, const PdfValue& resources, int depth) {
    Work work{std::ssize(drawing)};
    PdfParser parser(drawing);
    for (std::string_view token; !(token = parser.Token()).empty();) {
      if (!MakesMark(token)) continue;
      ++work.marks;
      work.Check();
      limits_.CheckTime();
      if (token == "BI") UseImage(parser.InlineImage());
    }
    const std::map<std::string, int64_t> names = NamesIn(drawing);
    if (names.empty()) return work;
    for (const std::string_view kind : {"/XObject", "/Font", "/Pattern", "/ExtGState"}) {
      const std::vector<PdfValue> list = Required(resources[kind]).members;
      for (size_t i = 0; i + 1 < list.size(); i += 2) {
        const auto name = names.find(Unescaped(list[i].text));
        if (name == names.end()) continue;
        if (kind == "/Font") {
          UseFont(list[i + 1], depth);
        } else if (const Work own = Use(list[i + 1], resources, depth); kind == "/XObject") {
          work = {work.bytes + own.bytes * name->second, work.marks + own.marks * name->second};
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

  // A form that has no resources has those of what draws it.
  Work Use(const PdfValue& value, const PdfValue& outer_resources, int depth) {
    if (value.kind == PdfValue::Kind::kWord || ++depth > kDeepestForm) return {};
    const bool is_shared = value.kind == PdfValue::Kind::kReference;
    if (is_shared && !seen_.try_emplace(value.number()).second) return seen_[value.number()];
    limits_.CheckTime();
    const PdfValue object = Required(value);
    Work work;
    if (object["/Subtype"].is("/Image")) {
      UseImage(object);
    } else if (object.stream) {
      const std::string bytes = objects_.Unpack(object, limits_).bytes;
      const PdfValue own = Required(object["/Resources"]);
      if (!object["/BBox"].is_null())
        work = Drawing(bytes, own.is_null() ? outer_resources : own, depth);
    }
    for (const PdfValue& part : PartsOf(object)) Use(part, {}, depth);
    return is_shared ? seen_[value.number()] = work : work;
  }

  std::vector<PdfValue> PartsOf(const PdfValue& object) const {
    if (object.kind == PdfValue::Kind::kArray) return object.members;
    std::vector<PdfValue> parts = Required(object["/CharProcs"]).members;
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
  return Visit(*this, limits).Page(objects_.Page(index));
}

}  // namespace skiff::document
