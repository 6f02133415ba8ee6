#include "core/document/layout/prose.h"

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "core/document/layout/phrases.h"

namespace skiff::document {
namespace {

using Break = Part::Break;

struct TextRow {
  Lines lines;
  // As if no inset narrowed it, and no large first letter raised it.
  Area area = {};
  Type type = {};
  std::string text = {};
  bool has_marker = false;
  // The one that it is in, if any.
  const Zone* zone = nullptr;
};
using TextRows = std::span<const TextRow>;

// As "Figure 2" and "Table IV" do.
bool StartsCaption(std::string_view text) {
  const std::vector<std::string_view> words = absl::StrSplit(text, absl::MaxSplits(' ', 2));
  return words.size() > 1 && !words[1].empty() && absl::ascii_isupper(text[0]) &&
         (absl::ascii_isdigit(words[1][0]) || absl::ascii_isupper(words[1][0])) &&
         ocr::IsListed(words[0],
                       " figure fig. table tab. chart exhibit plate abbildung abb."
                       " tabelle tableau figura tabla tabella ");
}

// Whether a row of dots leads to its last word, as in a table of contents.
bool EndsWithLeader(std::string text) {
  std::erase(text, ' ');
  constexpr size_t kLongestNumber = 8;
  const size_t dots = std::min(text.rfind("...."), text.rfind("……"));
  return dots != std::string::npos && text.size() - dots <= 6 + kLongestNumber &&
         absl::ascii_isalnum(text.back());
}

bool StartsSmall(const TextRow& row) { return absl::ascii_islower(row.text[0]); }

double UsualSize(TextRows rows) {
  std::vector<double> sizes;
  for (const TextRow& row : rows) sizes.push_back(row.type.size);
  return Quantile(std::move(sizes), 0.5);
}

class ProseCutter {
 public:
  ProseCutter(const Lines& lines, const Frame& frame, const Type& body, std::span<const Zone> zones,
              std::span<const Area> insets)
      : frame_(frame), body_(body), column_(frame.AreaOf(lines).x) {
    for (Line* line : lines) {
      if (rows_.empty() || !IsBeside(*rows_.back().lines.back(), *line)) rows_.emplace_back();
      rows_.back().lines.push_back(line);
    }
    std::vector<double> pitches;
    for (TextRow& row : rows_) {
      Describe(row, zones);
      if (&row != rows_.data() && PitchTo(row) > 0) pitches.push_back(PitchTo(row) / row.type.size);
    }
    // Double spacing needs some rows to show.
    if (!pitches.empty())
      leading_ = std::clamp(Quantile(pitches, 0.3), 1.0, pitches.size() > 3 ? 2.4 : 1.5);
    for (const Area& inset : insets) WidenRowsBeside(inset);
  }

  std::vector<Part> Cut() && {
    for (size_t first = 0, end = 1; first < rows_.size(); first = end++) {
      while (end < rows_.size() && !StartsGroup(rows_[end], rows_[first])) ++end;
      AddGroup(TextRows(rows_).subspan(first, end - first));
    }
    // One line alone may start with a minus, a footnote's star, or a number.
    for (Part& part : parts_) {
      const char first = part.entries[0].line.text[0];
      const bool is_alone =
          std::ranges::count(part.entries, Break::kItem, &Part::Entry::before) == 1;
      if (part.kind == BlockKind::kList && is_alone &&
          (absl::ascii_ispunct(first) || absl::ascii_isdigit(first)))
        part.kind = BlockKind::kParagraph;
    }
    return std::move(parts_);
  }

 private:
  static const TextRow& Before(const TextRow& row) { return *std::prev(&row); }
  static double PitchTo(const TextRow& row) {
    return row.area.y.middle() - Before(row).area.y.middle();
  }

  bool IsBeside(const Line& a, const Line& b) const {
    const Area first = frame_.AreaOf(a.ink);
    const Area second = frame_.AreaOf(b.ink);
    return frame_.RunsAlongRows(a) && frame_.RunsAlongRows(b) && second.x.from > first.x.from &&
           2 * Overlap(first.y, second.y) > std::min(first.y.size(), second.y.size());
  }

  void Describe(TextRow& row, std::span<const Zone> zones) const {
    row.area = frame_.AreaOf(row.lines);
    row.type = Type::Of(row.lines, frame_);
    if (row.area.y.size() > 1.35 * row.type.size && frame_.RunsAlongRows(*row.lines[0]))
      row.area.y.from = row.area.y.to - row.type.size;
    for (const Line* line : row.lines) {
      absl::StrAppend(&row.text, row.text.empty() ? "" : " ",
                      ocr::InLogicalOrder(line->text, frame_.is_right_to_left()));
    }
    const size_t marker = MarkerSize(row.text);
    row.has_marker = marker > 0 ? marker < row.text.size() : HasBulletAhead(row.area, frame_);
    const auto zone = std::ranges::find_if(
        zones, [&](const Zone& one) { return one.area.Holds(row.area.middle()); });
    if (zone != zones.end()) row.zone = &*zone;
  }

  // Their margin moves out to the column's, so that their indents and short ends still show.
  void WidenRowsBeside(const Area& inset) {
    if (Overlap(inset.x, column_) <= 0) return;
    const double height = frame_.line_height();
    const bool is_after = inset.x.middle() > column_.middle();
    std::vector<Extent*> narrowed;
    for (TextRow& row : rows_) {
      if (Overlap(row.area.y, inset.y.Grown(1.5 * height)) > 0 &&
          Overlap(row.area.x, inset.x) < height)
        narrowed.push_back(&row.area.x);
    }
    if (narrowed.empty()) return;
    std::vector<double> edges;
    edges.reserve(narrowed.size());
    for (const Extent* x : narrowed) edges.push_back(is_after ? x->to : x->from);
    const double margin = Quantile(std::move(edges), is_after ? 0.6 : 0.4);
    for (Extent* x : narrowed) {
      if (is_after) x->to = column_.to - std::max(margin - x->to, 0.0);
      if (!is_after) x->from = column_.from + std::max(x->from - margin, 0.0);
    }
  }

  bool IsBold(const TextRow& row) const { return row.type.weight > 1.35 * body_.weight; }

  // Whether the first word of `row` had no room on the row before, within that right margin.
  bool IsWrappedTo(const TextRow& row, double margin) const {
    if (EndsWithLeader(Before(row).text)) return false;
    const Line& line = *row.lines[0];
    const Word& first = frame_.is_right_to_left() ? line.words.back() : line.words.front();
    const bool breaks_anywhere = ocr::IsWrittenWithoutSpaces(CodePointsOf(first.text)[0]);
    return Before(row).area.x.to + (breaks_anywhere ? row.type.size : first.box.length) +
               row.type.size >
           margin;
  }

  // Beside a quotation or a table, some rows of a paragraph wrap at a margin of their own.
  bool IsWrappedEarly(TextRows rows, size_t at) const {
    constexpr size_t kFewestRows = 3;
    for (size_t first = std::max(at, kFewestRows) - kFewestRows;
         first < at && first + kFewestRows < rows.size(); ++first) {
      Extent width = rows[first].area.x;
      for (const TextRow& row : rows.subspan(first, kFewestRows)) width = width | row.area.x;
      const TextRows next = rows.subspan(first + 1, kFewestRows);
      if (width.size() > 7 * rows[at].type.size && std::ranges::count_if(next, StartsSmall) > 1 &&
          std::ranges::all_of(next, [&](const TextRow& row) { return IsWrappedTo(row, width.to); }))
        return true;
    }
    return false;
  }

  bool StartsGroup(const TextRow& row, const TextRow& first) const {
    const TextRow& before = Before(row);
    const auto [smaller, larger] = std::minmax(row.type.size, before.type.size);
    const double pitch = PitchTo(row);
    if (row.zone != before.zone && row.zone != nullptr && before.zone != nullptr) return true;
    if (pitch <= 0 || pitch > leading_ * larger + 0.4 * smaller ||
        Overlap(row.area.x, before.area.x) <= 0 || !frame_.RunsAlongRows(*row.lines[0]))
      return true;
    const bool is_wrapped = IsWrappedTo(row, column_.to);
    const bool may_run_on = is_wrapped && (&before != &first || StartsSmall(row));
    if (larger > (may_run_on ? 1.4 : 1.22) * smaller ||
        (IsBold(row) != IsBold(before) && !may_run_on))
      return true;
    if (row.has_marker) return first.has_marker || !is_wrapped || ocr::EndsSentence(before.text);
    const double indent = row.area.x.from - before.area.x.from;
    if (first.has_marker)
      return indent < -0.6 * smaller ||
             (!is_wrapped && std::abs(indent) < 0.6 * smaller && &before == &first);
    const bool is_centred = std::abs(row.area.x.middle() - before.area.x.middle()) < 0.3 * smaller;
    return indent > 0.8 * smaller && !is_centred && ocr::EndsSentence(before.text);
  }

  std::optional<int> TitleLevel(TextRows rows) const {
    constexpr size_t kMostRows = 3;
    const double scale = rows[0].type.size / body_.size;
    const bool is_named = rows[0].zone != nullptr && rows[0].zone->kind == BlockKind::kTitle;
    const bool stands_out =
        scale >= 1.22 || (scale > 0.9 && IsBold(rows[0]) && !rows.back().text.ends_with('.'));
    const bool is_short = rows.size() <= kMostRows &&
                          ocr::CountLetters(rows[0].text).letters() >= 2 &&
                          frame_.RunsAlongRows(*rows[0].lines[0]);
    if (!is_named && !(stands_out && is_short)) return std::nullopt;
    return scale >= 1.55 ? 1 : scale >= 1.15 ? 2 : 3;
  }

  void Append(const TextRow& row, Break before) {
    Part& part = parts_.back();
    part.area = part.area | frame_.AreaOf(row.lines);
    for (const Line* line : row.lines)
      part.entries.push_back({*line, std::exchange(before, Break::kSpace)});
  }

  void AddGroup(TextRows rows) {
    const TextRow& first = rows[0];
    const std::optional<int> level = TitleLevel(rows);
    BlockKind kind = level              ? BlockKind::kTitle
                     : first.has_marker ? BlockKind::kList
                                        : BlockKind::kParagraph;
    if (first.zone != nullptr &&
        (first.zone->kind == BlockKind::kHeader || first.zone->kind == BlockKind::kFooter))
      kind = first.zone->kind;
    const bool goes_on = kind == BlockKind::kList && !parts_.empty() &&
                         parts_.back().kind == kind &&
                         PitchTo(first) < 2 * leading_ * std::max(first.type.size, body_.size);
    if (!goes_on)
      parts_.push_back({.kind = kind,
                        .area = frame_.AreaOf(first.lines),
                        .level = kind == BlockKind::kTitle ? *level : 0});
    const size_t first_part = parts_.size() - 1;
    Append(first, Break::kItem);

    Extent width = first.area.x;
    for (const TextRow& row : rows) width = width | row.area.x;
    // The lines of an address end where they like.
    const bool is_wide =
        width.size() > 14 * first.type.size &&
        (width.size() > 0.6 * column_.size() || width.size() > 24 * first.type.size);
    const bool is_running =
        is_wide || (width.size() > 7 * first.type.size &&
                    3 * std::ranges::count_if(rows, StartsSmall) >= std::ssize(rows));
    bool has_wrapped = false;
    for (size_t at = 1; at < rows.size(); ++at) {
      const TextRow& row = rows[at];
      const bool is_wrapped =
          kind == BlockKind::kTitle || kind == BlockKind::kList ||
          (is_running && (IsWrappedTo(row, width.to) || IsWrappedEarly(rows, at)));
      if (!is_wrapped && has_wrapped && ocr::EndsSentence(Before(row).text))
        parts_.push_back({kind, frame_.AreaOf(row.lines)});
      has_wrapped = has_wrapped || is_wrapped;
      Append(row, is_wrapped ? Break::kWrap : Break::kLine);
    }
    const double size = UsualSize(rows);
    for (Part& part : std::span(parts_).subspan(first_part)) part.type_size = size;
    parts_[first_part].is_caption = StartsCaption(first.text);
    constexpr double kLongWord = 6;
    parts_.back().fills_last_row =
        has_wrapped && rows.back().area.x.to + kLongWord * size > Before(rows.back()).area.x.to;
  }

  const Frame& frame_;
  const Type& body_;
  Extent column_;
  std::vector<TextRow> rows_;
  // From one row of a paragraph to the next, in ems.
  double leading_ = 1.3;
  std::vector<Part> parts_;
};

}  // namespace

std::vector<Part> ProseOf(const Lines& lines, const Frame& frame, const Type& body,
                          std::span<const Zone> zones, std::span<const Area> insets) {
  return lines.empty() ? std::vector<Part>() : ProseCutter(lines, frame, body, zones, insets).Cut();
}

}  // namespace skiff::document
