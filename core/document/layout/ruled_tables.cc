#include "core/document/layout/ruled_tables.h"

#include <map>
#include <numeric>

#include "core/document/layout/aligned_tables.h"

namespace skiff::document {
namespace {

// Rules that are closer than this many lines' heights bound no cell.
constexpr double kNarrowestCell = 0.7;

// The places of `rules`, and the far ends of those that cross them, since a table may have open
// sides.
std::vector<double> EdgesOf(const std::vector<Rule>& rules, const std::vector<Rule>& crossing,
                            double height) {
  Extent whole = crossing[0].extent;
  for (const Rule& rule : crossing) whole = whole | rule.extent;
  std::vector<double> places = {whole.from, whole.to};
  for (const Rule& rule : rules) places.push_back(rule.at);
  std::ranges::sort(places);
  std::vector<double> edges;
  for (size_t first = 0, end = 0; first < places.size(); first = end) {
    while (end < places.size() && places[end] - places[first] < kNarrowestCell * height) ++end;
    edges.push_back((places[first] + places[end - 1]) / 2);
  }
  return edges;
}

int BandAt(const std::vector<double>& edges, double place) {
  return static_cast<int>(std::upper_bound(edges.begin() + 1, edges.end() - 1, place) -
                          edges.begin()) -
         1;
}

class GridReader {
 public:
  GridReader(const Grid& grid, const Lines& lines, const Frame& frame)
      : grid_(grid),
        frame_(frame),
        rows_(PhraseRowsOf(lines, frame)),
        table_(static_cast<int>(grid.ys.size()) - 1, static_cast<int>(grid.xs.size()) - 1) {}

  std::optional<Table> Read() && {
    if (rows_.size() < 2) return std::nullopt;
    if (HasUnruledColumns() || HasUnruledRows()) {
      if (!AreCells()) return std::nullopt;
      std::vector<Extent> columns;
      for (size_t i = 1; i < grid_.xs.size() && !HasUnruledColumns(); ++i)
        columns.push_back({grid_.xs[i - 1], grid_.xs[i]});
      return AlignedTable(rows_, frame_, grid_.rules, std::move(columns));
    }
    JoinCells();
    for (const PhraseRow& row : rows_) {
      for (const Phrase& phrase : row.phrases) Place(phrase, row.area.y.middle());
    }
    constexpr size_t kMostLinesInCell = 16;
    int filled = 0;
    for (const Table::Cell& cell : table_.cells) {
      if (cell.lines.size() > kMostLinesInCell && table_.rows < 4) return std::nullopt;
      filled += cell.lines.empty() ? 0 : 1;
    }
    table_.Tidy(frame_);
    const bool is_table = table_.rows > 1 && table_.columns > 1 &&
                          4 * filled >= std::ssize(table_.cells) &&
                          filled > std::max(table_.rows, table_.columns);
    return is_table ? std::optional(std::move(table_)) : std::nullopt;
  }

 private:
  bool HasUnruledColumns() const {
    return 2 * std::ranges::count_if(
                   rows_,
                   [&](const PhraseRow& row) { return std::ssize(row.phrases) > table_.columns; }) >
           std::ssize(rows_);
  }

  // Many invoices rule their columns, but only the top and the bottom of their rows.
  bool HasUnruledRows() const {
    std::map<int, int> records;
    for (const PhraseRow& row : rows_) {
      const bool is_record =
          row.phrases.size() > 1 &&
          (table_.rows < 4 || std::ranges::any_of(row.phrases, &Phrase::is_figure));
      records[BandAt(grid_.ys, row.area.y.middle())] += is_record ? 1 : 0;
    }
    return std::ranges::any_of(records, [&](auto band) {
      return band.second >= 3 && 2 * band.second >= std::ssize(rows_) - band.second;
    });
  }

  // Two columns of prose may have a rule between them too.
  bool AreCells() const {
    size_t in_tables = 0;
    for (const PhraseRows table : TablesAmong(rows_, frame_)) in_tables += table.size();
    const auto has_short_cell = [&](const PhraseRow& row) {
      return row.phrases.size() > 1 && std::ranges::any_of(row.phrases, [&](const Phrase& one) {
               return one.x.size() < 8 * frame_.line_height();
             });
    };
    return 3 * in_tables > 2 * rows_.size() &&
           3 * std::ranges::count_if(rows_, has_short_cell) > std::ssize(rows_);
  }

  bool IsRuled(const std::vector<Rule>& rules, double at, Extent along) const {
    return ShareRuled(rules, Extent{at, at}.Grown(kNarrowestCell * frame_.line_height()), along) >
           0.5;
  }

  // Some tables rule only their headings, and their other rows still have a cell in each column.
  bool IsPartedAt(int row, int column) const {
    const Extent band{grid_.ys[row], grid_.ys[row + 1]};
    if (IsRuled(grid_.rules.upright, grid_.xs[column], band)) return true;
    const Extent before{grid_.xs[column - 1], grid_.xs[column]};
    const Extent after{grid_.xs[column], grid_.xs[column + 1]};
    const auto has_phrase_in = [&](const PhraseRow& own, Extent x) {
      return std::ranges::any_of(
          own.phrases, [&](const Phrase& one) { return x.Holds(one.x.from) && x.Holds(one.x.to); });
    };
    return std::ranges::any_of(rows_, [&](const PhraseRow& own) {
      return band.Holds(own.area.y.middle()) && has_phrase_in(own, before) &&
             has_phrase_in(own, after);
    });
  }

  void JoinCells() {
    for (int row = 0; row < table_.rows; ++row) {
      frame_.limits().CheckTime();
      for (int column = 0; column < table_.columns; ++column) {
        if (table_.at(row, column).row_span == 0) continue;
        Rect cell{column, row, column + 1, row + 1};
        while (cell.right < table_.columns && !IsPartedAt(row, cell.right)) ++cell.right;
        const Extent x{grid_.xs[column], grid_.xs[cell.right]};
        while (cell.bottom < table_.rows && !IsRuled(grid_.rules.level, grid_.ys[cell.bottom], x))
          ++cell.bottom;
        table_.Join(cell);
      }
    }
  }

  // The detector may have run over a rule.
  void Place(const Phrase& phrase, double level) {
    const auto cell_of = [&](size_t member) {
      return &table_.Covering(BandAt(grid_.ys, level),
                              BandAt(grid_.xs, phrase.members[member].x.middle()));
    };
    for (size_t first = 0, end = 0; first < phrase.members.size(); first = end) {
      Table::Cell* cell = cell_of(first);
      while (end < phrase.members.size() && cell_of(end) == cell) ++end;
      std::ranges::move(phrase.LinesOf(first, end), std::back_inserter(cell->lines));
    }
  }

  const Grid& grid_;
  const Frame& frame_;
  std::vector<PhraseRow> rows_;
  Table table_;
};

}  // namespace

std::vector<Grid> FindGrids(const Rules& rules, const Frame& frame) {
  const double height = frame.line_height();
  const size_t levels = rules.level.size();
  // The upright rules are numbered after the level ones.
  std::vector<size_t> parents(levels + rules.upright.size());
  std::iota(parents.begin(), parents.end(), 0);
  const auto root_of = [&](size_t rule) {
    while (parents[rule] != rule) rule = parents[rule] = parents[parents[rule]];
    return rule;
  };
  for (size_t i = 0; i < levels; ++i) {
    for (size_t j = 0; j < rules.upright.size(); ++j) {
      if (rules.level[i].extent.Grown(height / 2).Holds(rules.upright[j].at) &&
          rules.upright[j].extent.Grown(height / 2).Holds(rules.level[i].at))
        parents[root_of(i)] = root_of(levels + j);
    }
  }
  std::map<size_t, Rules> groups;
  for (size_t i = 0; i < levels; ++i) groups[root_of(i)].level.push_back(rules.level[i]);
  for (size_t j = 0; j < rules.upright.size(); ++j)
    groups[root_of(levels + j)].upright.push_back(rules.upright[j]);

  std::vector<Grid> grids;
  for (auto& [root, own] : groups) {
    if (own.level.empty() || own.upright.empty()) continue;
    Grid grid{EdgesOf(own.upright, own.level, height), EdgesOf(own.level, own.upright, height),
              std::move(own)};
    if (grid.xs.size() > 2 && grid.ys.size() > 1) grids.push_back(std::move(grid));
  }
  std::ranges::sort(grids, {}, [](const Grid& grid) { return grid.area().size(); });
  return grids;
}

std::optional<Table> RuledTable(const Grid& grid, const Lines& lines, const Frame& frame) {
  return GridReader(grid, lines, frame).Read();
}

}  // namespace skiff::document
