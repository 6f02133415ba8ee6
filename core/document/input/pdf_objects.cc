#include "core/document/input/pdf_objects.h"

namespace skiff::document {

void RefuseLostObject() {
  Fail(ErrorCode::kDataLoss, "the PDF is damaged: it lacks what this page draws");
}

std::string PdfObjects::BytesAt(int64_t offset, int64_t count) const {
  const std::lock_guard lock(reading_);
  return std::string(bytes_.Read(header_ + offset, count));
}

PdfValue PdfObjects::Required(const PdfValue& value) const {
  std::optional<PdfValue> object = Found(value, 0);
  if (!object) RefuseLostObject();
  return *std::move(object);
}

std::optional<PdfValue> PdfObjects::Found(const PdfValue& value, int depth) const {
  constexpr int kLongestChain = 8;
  if (value.kind != PdfValue::Kind::kReference) return value;
  const auto found = entries_.find(value.number());
  if (depth > kLongestChain) return std::nullopt;
  const auto [offset, container, packed] = found != entries_.end() ? found->second : Entry();
  if (offset == 0) {
    if (packed.empty() && (container != 0 || was_searched_)) return std::nullopt;
    return Found(PdfParser(packed).Value(), depth + 1);
  }
  const std::string text = BytesAt(offset, *starts_.upper_bound(offset) - offset);
  PdfParser numbers(text);
  if (numbers.Value().number() != value.number()) return std::nullopt;
  PdfValue object = ObjectIn(text, depth);
  if (cipher_) cipher_->Decrypt(object, value.number(), numbers.Value().number());
  if (object.kind == PdfValue::Kind::kReference) return Found(object, depth + 1);
  return object;
}

PdfValue PdfObjects::WhollyResolved(const PdfValue& value, int depth) const {
  // Settings have few entries, and references could multiply many.
  constexpr size_t kMostMembers = 64;
  PdfValue whole = Resolved(value);
  if (depth == 0 || whole.members.size() > kMostMembers) return whole;
  for (PdfValue& member : whole.members) member = WhollyResolved(member, depth - 1);
  return whole;
}

PdfValue PdfObjects::ObjectIn(std::string_view text, int depth) const {
  // The keyword may have no blank after it.
  const size_t keyword = text.find("obj");
  if (keyword == std::string_view::npos) return {};
  PdfParser parser(text.substr(keyword + 3));
  PdfValue value = parser.Value();
  if (value.kind != PdfValue::Kind::kDictionary) return value;
  const std::optional<std::string_view> rest = parser.StreamAndRest();
  if (!rest) return value;
  std::string& stream = value.stream.emplace(*rest);
  const auto length =
      static_cast<size_t>(Found(value["/Length"], depth + 1).value_or(PdfValue()).number());
  const bool is_right =
      length < stream.size() &&
      PdfParser(std::string_view(stream).substr(length)).Token().starts_with("endstream");
  stream.resize(is_right ? length : std::min(stream.find("endstream"), stream.size()));
  value.Set("/Length", {});
  return value;
}

PdfValue PdfObjects::Page(int index) const {
  PdfValue page = index < std::ssize(pages_) ? Resolved(pages_[index]) : PdfValue();
  if (page.kind != PdfValue::Kind::kDictionary)
    Fail(ErrorCode::kDataLoss, "the PDF is damaged: it lacks this page");
  PdfValue ancestor = page;
  for (int depth = 0; depth < kDeepestPageTree && !ancestor.is_null(); ++depth) {
    const auto known = branches_.find(ancestor["/Parent"].number());
    ancestor = known != branches_.end() ? known->second : Resolved(ancestor["/Parent"]);
    for (const char* key : {"/Resources", "/MediaBox", "/CropBox", "/Rotate"}) {
      if (page[key].is_null()) page.Set(key, ancestor[key]);
    }
  }
  return page;
}

std::vector<PdfValue> PdfObjects::ContentsOf(const PdfValue& page) const {
  const PdfValue& contents = page["/Contents"];
  if (contents.is_null()) return {};
  PdfValue resolved = Resolved(contents);
  return resolved.kind == PdfValue::Kind::kArray ? std::move(resolved.members)
                                                 : std::vector{contents};
}

PdfObjects::Unpacked PdfObjects::Unpack(const PdfValue& stream, const CallLimits& limits,
                                        int64_t pixels) const {
  const auto list_of = [&](std::string_view key) {
    PdfValue value = Resolved(stream[key]);
    if (value.kind == PdfValue::Kind::kArray || value.is_null()) return std::move(value.members);
    return std::vector{std::move(value)};
  };
  const std::vector<PdfValue> names = list_of("/Filter");
  std::vector<PdfValue> settings = list_of("/DecodeParms");
  settings.resize(names.size());
  // A pixel may have four samples of 16 bits, and a row one byte more.
  const int64_t most = std::max(kMostUnpackedBytes, 9 * pixels);

  std::string bytes = stream.stream.value_or("");
  for (size_t i = 0; i < names.size(); ++i) {
    PdfFilter filter = PdfFilter::Of(Resolved(names[i]), WhollyResolved(settings[i], 1));
    if (!filter.is_packing()) return {std::move(bytes), std::move(filter)};
    filter.Unpack(std::exchange(bytes, {}), [&](std::string_view more) {
      bytes += more;
      limits.CheckTime();
      limits.CheckDecodedBytes(std::ssize(bytes));
      if (std::ssize(bytes) <= most) return;
      Fail(ErrorCode::kResourceExhausted, "a stream of the PDF unpacks to more than the limit of ",
           most / 1'000'000, " MB");
    });
    if (pixels == 0 || i + 1 < names.size()) bytes = filter.WithoutPrediction(std::move(bytes));
  }
  return {std::move(bytes), {}};
}

}  // namespace skiff::document
