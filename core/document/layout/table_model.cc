#include "core/document/layout/table_model.h"

#include <set>

#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "core/document/layout/phrases.h"
#include "core/ocr/models.h"
#include "core/vision/load_model.h"

namespace skiff::document {
namespace {

constexpr int kUsualTableSide = 488;
constexpr std::string_view kWholeCell = "<td></td>";
constexpr std::string_view kEndOfTable = "eos";

// The number in a token such as ` colspan="2"`, if it is of that attribute.
std::optional<int> SpanIn(std::string_view token, std::string_view attribute) {
  constexpr int kWidestSpan = 100;
  int span = 0;
  token = absl::StripAsciiWhitespace(token);
  if (!absl::ConsumePrefix(&token, attribute) ||
      !absl::SimpleAtoi(absl::StripSuffix(token, "\""), &span))
    return std::nullopt;
  return std::clamp(span, 1, kWidestSpan);
}

double Likeness(const Area& a, const Area& b) {
  return Overlap(a, b) / (a.size() + b.size() - Overlap(a, b));
}

}  // namespace

TableModel::TableModel(const std::filesystem::path& path, const LoadOptions& options)
    : model_(vision::LoadWithoutSource(path, options)) {
  if (model_.inputs().size() != 1 || model_.outputs().size() != 2)
    Fail(ErrorCode::kInvalidArgument,
         "it is no SLANet, which turns an image into boxes and tokens");
  const vision::Setting settings = ocr::SettingsOf(path);
  const vision::Setting postprocessing = ocr::PostprocessingIn(settings, "TableLabelDecode");
  side_ = settings.Find("ResizeTableImage")["max_len"].Size().value_or(kUsualTableSide);
  normalization_ = ocr::NormalizationIn(settings, vision::Normalization::ImageNet());
  tokens_ = postprocessing["character_dict"].Texts();
  if (tokens_.empty())
    tokens_ = absl::StrSplit(ocr::EmbeddedDictionary(model_), '\n', absl::SkipEmpty());
  if (tokens_.empty())
    Fail(ErrorCode::kNotFound, "it has no tokens: put its inference.yml beside it");
  if (postprocessing["merge_no_span_structure"].Flag().value_or(true)) {
    if (std::ranges::count(tokens_, kWholeCell) == 0) tokens_.emplace_back(kWholeCell);
    std::erase(tokens_, "<td>");
  }
  tokens_.emplace(tokens_.begin(), "sos");
  tokens_.emplace_back(kEndOfTable);
}

// The area fills the top left of a square, whose rest has the mean colour.
Tensor TableModel::InputOf(const Area& area, const Frame& frame) const {
  const double scale = side_ / std::max(area.x.size(), area.y.size());
  const auto pixels = [&](Extent extent) {
    return std::clamp(static_cast<int>(extent.size() * scale), 1, side_);
  };
  const Picture cut = Cut(frame.picture(), frame.BoxOf(area), pixels(area.x), pixels(area.y));
  const Tensor top = AsInput(cut, normalization_, side_);
  Tensor input = Tensor::Allocate(DataType::kFloat32, {1, 3, side_, side_});
  const std::span<float> values = input.mutable_values<float>();
  std::ranges::fill(values, 0);
  for (int64_t c = 0, plane = top.size() / 3; c < 3; ++c)
    std::ranges::copy(top.values<float>().subspan(c * plane, plane),
                      values.begin() + c * side_ * side_);
  return input;
}

std::vector<TableModel::Cell> TableModel::CellsIn(const Outputs& results) const {
  const auto has_scores = [&](const Tensor& result) {
    return result.rank() == 3 && result.shape()[2] == std::ssize(tokens_);
  };
  const Tensor& scores = results[has_scores(results[0]) ? 0 : 1];
  const Tensor& boxes = results[has_scores(results[0]) ? 1 : 0];
  if (!has_scores(scores) || boxes.rank() != 3 || boxes.shape()[1] != scores.shape()[1] ||
      boxes.shape()[2] < 4)
    ocr::RefuseResult(scores, absl::StrCat("a score for each of ", tokens_.size(), " tokens"));

  std::vector<Cell> cells;
  std::set<std::pair<int, int>> covered;
  int row = -1;
  int column = 0;
  for (int64_t step = 0; step < scores.shape()[1]; ++step) {
    const std::span own = scores.values<float>().subspan(step * tokens_.size(), tokens_.size());
    const std::string& token = tokens_[std::ranges::max_element(own) - own.begin()];
    if (token == kEndOfTable && step > 0) break;
    if (token == "<tr>") {
      ++row;
      column = 0;
    } else if (token.starts_with("<td") && row >= 0) {
      while (covered.contains({row, column})) ++column;
      const std::span corners =
          boxes.values<float>().subspan(step * boxes.shape()[2], boxes.shape()[2]);
      Area place{{corners[0], corners[0]}, {corners[1], corners[1]}};
      for (size_t i = 2; i + 1 < corners.size(); i += 2)
        place = place | Area{{corners[i], corners[i]}, {corners[i + 1], corners[i + 1]}};
      cells.push_back({{column, row, column + 1, row + 1}, place});
    }
    if (cells.empty()) continue;
    Rect& last = cells.back().positions;
    if (const auto span = SpanIn(token, "colspan=\"")) last.right = last.left + *span;
    if (const auto span = SpanIn(token, "rowspan=\"")) last.bottom = last.top + *span;
    for (int i = 0; i < last.area(); ++i)
      covered.insert({last.top + i / last.width(), last.left + i % last.width()});
  }
  return cells;
}

std::optional<Table> TableModel::TableOf(const Lines& lines, const Frame& frame) const {
  const Area ink = frame.AreaOf(lines);
  const Area area{ink.x.Grown(frame.line_height() / 2), ink.y.Grown(frame.line_height() / 2)};
  std::vector<Cell> cells = CellsIn(model_.Run({InputOf(area, frame)}, frame.limits().run));
  if (cells.empty()) return std::nullopt;

  const std::vector<PhraseRow> rows = PhraseRowsOf(lines, frame);
  const auto in_frame = [&](const Cell& cell, Vec size) {
    const auto& [x, y] = cell.place;
    const Extent across = frame.is_right_to_left()
                              ? Extent{area.x.to - x.to * size.x, area.x.to - x.from * size.x}
                              : Extent{area.x.from + x.from * size.x, area.x.from + x.to * size.x};
    return Area{across, {area.y.from + y.from * size.y, area.y.from + y.to * size.y}};
  };
  const auto fit = [&](const Cell& cell, Vec size, const Area& text) {
    const Area own = in_frame(cell, size);
    return std::pair(Overlap(own, text) / text.size() + Likeness(own, text),
                     -(own.middle() - text.middle()).length());
  };
  const auto cell_of = [&](Vec size, const Area& text) -> const Cell& {
    return *std::ranges::max_element(cells, {},
                                     [&](const Cell& cell) { return fit(cell, size, text); });
  };
  // Some models give shares of the area, and others of the square. No file says which.
  const double longer = std::max(area.x.size(), area.y.size());
  const Vec size = std::ranges::max(
      {Vec{area.x.size(), area.y.size()}, Vec{longer, longer}}, {}, [&](Vec tried) {
        double total = 0;
        for (const PhraseRow& row : rows) {
          for (const Phrase& phrase : row.phrases)
            total +=
                fit(cell_of(tried, {phrase.x, row.area.y}), tried, {phrase.x, row.area.y}).first;
        }
        return total;
      });

  Rect whole;
  for (const Cell& cell : cells) whole = whole | cell.positions;
  Table table(whole.bottom, whole.right);
  for (Cell& cell : cells) {
    Rect& own = cell.positions;
    if (frame.is_right_to_left())
      own = {whole.right - own.right, own.top, whole.right - own.left, own.bottom};
    table.Join(own);
  }
  for (const PhraseRow& row : rows) {
    for (const Phrase& phrase : row.phrases) {
      const Rect positions = cell_of(size, {phrase.x, row.area.y}).positions;
      std::ranges::move(phrase.LinesOf(0, phrase.members.size()),
                        std::back_inserter(table.Covering(positions.top, positions.left).lines));
    }
  }
  table.Tidy(frame);
  return table;
}

}  // namespace skiff::document
