#include "core/document/describe.h"

#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "core/document/layout/phrases.h"
#include "core/document/output/text_formats.h"

namespace skiff::document {
namespace {

// Whether English joins the two with a hyphen, which `start` ends in. "Wellness" has none.
bool IsCompound(std::string_view start, std::string_view end) {
  constexpr std::string_view kFirsts =
      " well- self- twenty- thirty- forty- fifty- sixty- seventy- eighty- ninety- ";
  constexpr std::string_view kEndings = " ness ing ish ishly ishness less lessly spring fold ";
  constexpr std::string_view kLasts = " based known related specific oriented friendly ";
  constexpr size_t kLongestPrefix = 6;
  return (ocr::IsListed(start, kFirsts) && !ocr::IsListed(end, kEndings)) ||
         (start.size() > kLongestPrefix && ocr::IsListed(end, kLasts));
}

class Describer {
 public:
  Describer(const ocr::Page& page, const Frame& frame, const ocr::PageReader& reader,
            DocumentPage& result)
      : page_(page), frame_(frame), reader_(reader), result_(result) {
    for (const Line& line : page.lines) {
      for (const Word& word : line.words)
        words_.emplace(absl::StripSuffix(absl::StripSuffix(word.text, ","), "."));
    }
  }

  void Add(const Part& part) {
    DocumentPage::Block block{.kind = part.kind,
                              .level = part.level,
                              .corners = page_.CornersOf(frame_.BoxOf(part.area))};
    if (part.table) AddTable(*part.table, block);
    Part::Break before = Part::Break::kSpace;
    for (const auto& [line, own] : part.entries) {
      before = std::max(before, own);
      if (AddLine(line, block))
        Join(block.text, block.lines.back().text, std::exchange(before, Part::Break::kSpace));
    }
    if (block.lines.empty() && block.kind != BlockKind::kFigure) return;
    for (const DocumentPage::Line& line : block.lines)
      absl::StrAppend(&result_.text, line.text, "\n");
    AddToFlow(block, part);
    result_.blocks.push_back(std::move(block));
  }

  // The blocks without their lines, and with each paragraph in one piece.
  const std::vector<DocumentPage::Block>& flow() const { return flow_; }

 private:
  // A paragraph that breaks off in the middle of a sentence.
  struct Unfinished {
    size_t block;
    double bottom;
    double type_size;
  };

  // A paragraph may go on in the next column, past figures, tables, captions and footnotes.
  void AddToFlow(const DocumentPage::Block& block, const Part& part) {
    constexpr double kSameSize = 1.14;
    const bool is_paragraph = block.kind == BlockKind::kParagraph;
    const bool is_aside =
        block.kind == BlockKind::kFigure || block.kind == BlockKind::kTable || part.is_caption ||
        (is_paragraph && unfinished_ && kSameSize * part.type_size < unfinished_->type_size);
    size_t own = flow_.size();
    if (is_paragraph && !is_aside && unfinished_ && StartsInMidSentence(block.text) &&
        part.type_size < kSameSize * unfinished_->type_size &&
        (unfinished_->block + 1 < own ||
         part.area.y.from < unfinished_->bottom - frame_.line_height())) {
      own = unfinished_->block;
      Join(flow_[own].text, block.text, Part::Break::kWrap);
    } else {
      flow_.push_back(
          {.kind = block.kind, .level = block.level, .text = block.text, .rows = block.rows});
    }
    if (is_aside) return;
    unfinished_.reset();
    if (is_paragraph && part.fills_last_row && !ocr::EndsSentence(block.text))
      unfinished_ = Unfinished{own, part.area.y.to, part.type_size};
  }

  // A name such as iPhone does not.
  static bool StartsInMidSentence(std::string_view text) {
    return absl::ascii_islower(text[0]) &&
           std::ranges::none_of(text.substr(0, text.find_first_of(" -/")), absl::ascii_isupper);
  }

  // Returns false if the line is left out.
  bool AddLine(const Line& line, DocumentPage::Block& block) {
    const ocr::Transcript& read = line.result();
    if (read.text.empty()) return false;
    const bool is_sure = reader_.IsSureOf(line);
    DocumentPage::Line& added = (is_sure ? block.lines : result_.left_out).emplace_back();
    added = {ocr::InLogicalOrder(read.text, frame_.is_right_to_left()),
             read.confidence,
             page_.CornersOf(line.outline),
             {},
             line.is_given};
    const std::vector<std::string> texts = absl::StrSplit(added.text, ' ');
    const std::vector<int> order = ocr::WordsInLogicalOrder(read.text, frame_.is_right_to_left());
    for (size_t i = 0; i < read.words.size(); ++i) {
      // Reordering can move a space, where words of both directions touch.
      const bool is_matched = texts.size() == read.words.size() && order.size() == texts.size();
      const Word& word = read.words[is_matched ? order[i] : i];
      added.words.push_back(
          {is_matched ? texts[i] : ocr::InLogicalOrder(word.text, frame_.is_right_to_left()),
           word.confidence, page_.CornersOf(InkOf(word, line))});
    }
    return is_sure;
  }

  void AddTable(const Table& table, DocumentPage::Block& block) {
    for (int row = 0; row < table.rows; ++row) {
      std::vector<DocumentPage::Cell>& cells = block.rows.emplace_back().cells;
      for (int column = 0; column < table.columns; ++column) {
        const Table::Cell& cell = table.at(row, column);
        std::string text;
        for (const Line& line : cell.lines) {
          if (AddLine(line, block)) Join(text, block.lines.back().text, Part::Break::kWrap);
        }
        absl::StrAppend(&block.text, column > 0 ? "\t" : row > 0 ? "\n" : "", text);
        cells.push_back({std::move(text), cell.row_span, cell.column_span});
      }
    }
    block.csv = AsCsv(block.rows);
  }

  // A hyphen between small letters broke a word, unless that is a known compound, or the page has
  // it with a hyphen elsewhere.
  void Join(std::string& text, const std::string& next, Part::Break before) const {
    if (text.empty()) {
      text = next;
      return;
    }
    if (before >= Part::Break::kLine) {
      text += '\n';
    } else if (before == Part::Break::kSpace) {
      text += ' ';
    } else if (text.size() > 1 && text.ends_with('-') &&
               absl::ascii_isalnum(text[text.size() - 2])) {
      const std::string start = text.substr(text.find_last_of(" \n") + 1);
      const std::string end = next.substr(0, next.find_first_of(" ,."));
      const bool is_plain_word =
          (start.substr(0, start.size() - 1) + end).find_first_of("-/@_:=") == std::string::npos;
      if (end == "and" || end == "or") {
        text += ' ';
      } else if (absl::ascii_islower(text[text.size() - 2]) && absl::ascii_islower(next[0]) &&
                 is_plain_word && !words_.contains(start + end) && !IsCompound(start, end)) {
        text.pop_back();
      }
    } else {
      constexpr size_t kLongestCharacter = 4;
      const std::string_view end =
          std::string_view(text).substr(text.size() - std::min(text.size(), kLongestCharacter));
      if (!ocr::IsWrittenWithoutSpaces(CodePointsOf(end).back()) ||
          !ocr::IsWrittenWithoutSpaces(CodePointsOf(next)[0]))
        text += ' ';
    }
    text += next;
  }

  const ocr::Page& page_;
  const Frame& frame_;
  const ocr::PageReader& reader_;
  DocumentPage& result_;
  std::set<std::string> words_;
  std::vector<DocumentPage::Block> flow_;
  std::optional<Unfinished> unfinished_;
};

}  // namespace

DocumentPage Describe(const ocr::Page& page, const Layout& layout, const ocr::PageReader& reader,
                      const CallLimits& limits) {
  const Picture original = ocr::Turned(page.picture, (4 - page.quarters) % 4);
  DocumentPage result{.width = original.width(),
                      .height = original.height(),
                      .dots_per_inch = original.dots_per_inch().x,
                      .rotation = 90 * page.quarters};
  if (page.lines.empty()) return result;
  const Frame frame(page, limits);
  Describer describer(page, frame, reader, result);
  for (const Part& part : layout.PartsOf(page.lines, frame)) describer.Add(part);
  result.markdown = AsMarkdown(describer.flow());
  return result;
}

}  // namespace skiff::document
