#include "core/document/layout/phrases.h"

#include "absl/strings/ascii.h"

namespace skiff::document {

std::string Phrase::text() const {
  std::string text;
  for (const Member& one : members)
    absl::StrAppend(&text, text.empty() ? "" : " ", one.line->result().words[one.word].text);
  return text;
}

bool Phrase::is_figure() const {
  const ocr::LetterCounts counts = ocr::CountLetters(text());
  return counts.digits > 0 && counts.digits >= counts.letters();
}

std::vector<Line> Phrase::LinesOf(size_t first, size_t end) const {
  std::vector<Line> lines;
  for (size_t next = first; first < end; first = next) {
    while (next < end && members[next].line == members[first].line) ++next;
    const auto [low, high] = std::minmax(members[first].word, members[next - 1].word);
    lines.push_back(PartOf(*members[first].line, {low, high + 1}));
  }
  return lines;
}

std::vector<PhraseRow> PhraseRowsOf(const Lines& lines, const Frame& frame) {
  std::vector<PhraseRow> rows;
  for (const Lines& row : frame.RowsOf(lines)) {
    std::vector<Phrase> phrases;
    for (Line* line : row) {
      const std::vector<Word>& words = line->result().words;
      std::vector<Phrase::Member> members;
      members.reserve(words.size());
      for (int i = 0; i < std::ssize(words); ++i)
        members.push_back({line, i, frame.AreaOf(InkOf(words[i], *line)).x});
      if (!members.empty() && members.back().x.from < members[0].x.from)
        std::ranges::reverse(members);
      // Within a line, a space of monospaced or justified type is wide.
      const double height = std::max(line->ink.height, frame.line_height());
      for (const Phrase::Member& one : members) {
        const double widest = (&one == members.data() ? 0.8 : 1.3) * height;
        if (phrases.empty() || one.x.from - phrases.back().x.to > widest)
          phrases.push_back({{}, one.x});
        phrases.back().members.push_back(one);
        phrases.back().x = phrases.back().x | one.x;
      }
    }
    if (!phrases.empty()) rows.push_back({row, std::move(phrases), frame.AreaOf(row)});
  }
  return rows;
}

size_t MarkerSize(std::string_view text) {
  const auto with_space = [&](size_t size) {
    return size + (text.substr(size).starts_with(' ') ? 1 : 0);
  };
  for (const std::string_view bullet :
       {"•", "·", "●", "○", "◦", "▪", "■", "□", "‣", "►", "➢", "◆"}) {
    if (text.starts_with(bullet)) return with_space(bullet.size());
  }
  for (const std::string_view dash : {"-", "–", "*"}) {
    if (text == dash || (text.starts_with(dash) && text[dash.size()] == ' '))
      return with_space(dash.size());
  }
  const size_t start = text.starts_with('(') ? 1 : 0;
  size_t end = start;
  while (end < text.size() && end < start + 2 && absl::ascii_isdigit(text[end])) ++end;
  const bool is_number = end > start;
  if (!is_number && end < text.size() && absl::ascii_islower(text[end])) ++end;
  if (end == start || end == text.size()) return 0;
  if (is_number && text.substr(end).starts_with("、")) return end + std::string_view("、").size();
  const bool ends_word = end + 1 == text.size() || text[end + 1] == ' ' ||
                         (is_number && absl::ascii_isupper(text[end + 1]));
  return ends_word && (text[end] == ')' || (text[end] == '.' && is_number && start == 0))
             ? with_space(end + 1)
             : 0;
}

}  // namespace skiff::document
