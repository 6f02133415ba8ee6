#include "core/document/layout/aligned_tables.h"

#include <functional>
#include <map>
#include <ranges>

#include "absl/strings/ascii.h"
#include "core/ocr/cells.h"

namespace skiff::document {
namespace {

using Columns = std::vector<Extent>;

// The columns that a stretch overlaps, which may be none.
vision::Span ColumnsUnder(Extent x, const Columns& columns) {
  const auto first = std::ranges::upper_bound(columns, x.from, {}, &Extent::to);
  const auto end = std::ranges::lower_bound(first, columns.end(), x.to, {}, &Extent::from);
  return {static_cast<int>(first - columns.begin()), static_cast<int>(end - columns.begin())};
}

int NearestColumn(Extent x, const Columns& columns) {
  return static_cast<int>(
      std::ranges::max_element(columns, {}, [&](Extent column) { return Overlap(column, x); }) -
      columns.begin());
}

// A heading that is not aligned as its figures are would be a column of its own.
void JoinColumnsThatShareNoRow(PhraseRows rows, Columns& columns) {
  for (;;) {
    std::vector<bool> shares_with_next(columns.size());
    for (const PhraseRow& row : rows) {
      for (size_t i = 1; i < row.phrases.size(); ++i) {
        const int before = ColumnsUnder(row.phrases[i - 1].x, columns).end - 1;
        if (before >= 0 && ColumnsUnder(row.phrases[i].x, columns).begin == before + 1)
          shares_with_next[before] = true;
      }
    }
    std::optional<size_t> closest;
    const auto gap = [&](size_t i) { return columns[i + 1].from - columns[i].to; };
    for (size_t i = 0; i + 1 < columns.size(); ++i) {
      if (!shares_with_next[i] && (!closest || gap(i) < gap(*closest))) closest = i;
    }
    if (!closest) return;
    columns[*closest].to = columns[*closest + 1].to;
    columns.erase(columns.begin() + static_cast<ptrdiff_t>(*closest) + 1);
  }
}

// The commonest kind of row lays the columns out. The others widen them, or add to them, or span
// them.
Columns ColumnsOf(PhraseRows rows) {
  std::map<size_t, int> commonness;
  std::vector<const PhraseRow*> order;
  for (const PhraseRow& row : rows) {
    commonness[row.phrases.size()] += row.phrases.size() > 1 ? 1 : 0;
    order.push_back(&row);
  }
  std::ranges::stable_sort(order, std::greater(), [&](const PhraseRow* row) {
    return std::pair(std::min(commonness[row->phrases.size()], 2), row->phrases.size());
  });
  Columns columns;
  for (const PhraseRow* row : order) {
    for (const Phrase& phrase : row->phrases) {
      const vision::Span under = ColumnsUnder(phrase.x, columns);
      if (under.size() == 1 && row->phrases.size() > 1)
        columns[under.begin] = columns[under.begin] | phrase.x;
      if (under.size() == 0 && (row->phrases.size() > 1 || columns.empty()))
        columns.insert(columns.begin() + under.begin, phrase.x);
    }
  }
  JoinColumnsThatShareNoRow(rows, columns);
  return columns;
}

double PitchTo(PhraseRows rows, size_t row) {
  return rows[row].area.y.middle() - rows[row - 1].area.y.middle();
}

Area AreaAround(PhraseRows rows) {
  Area area = rows[0].area;
  for (const PhraseRow& row : rows) area = area | row.area;
  return area;
}

// Whether several columns are mostly of running text. The pitch of their rows then says little.
bool HasLongCells(PhraseRows rows, const Columns& columns) {
  std::vector<int> long_ones(columns.size());
  std::vector<int> all(columns.size());
  for (const PhraseRow& row : rows) {
    for (const Phrase& phrase : row.phrases) {
      const Line& line = *phrase.members[0].line;
      const vision::Span under = ColumnsUnder(phrase.x, columns);
      if (under.size() != 1 || phrase.members.size() != line.words.size()) continue;
      ++all[under.begin];
      if (!phrase.is_figure() && (line.words.size() >= 3 || line.characters >= ocr::kFewestInProse))
        ++long_ones[under.begin];
    }
  }
  return std::ranges::count_if(std::views::iota(size_t{0}, columns.size()), [&](size_t i) {
           return long_ones[i] >= 3 && 2 * long_ones[i] >= all[i];
         }) > 1;
}

// For each row of text, the table's row that it is in, by how its sentences run on.
std::vector<int> RecordsOfLongCells(PhraseRows rows, const Frame& frame) {
  ocr::Block block;
  for (const PhraseRow& row : rows) {
    for (Line* line : row.lines) {
      const auto [x, y] = frame.AreaOf(line->ink);
      block.push_back({line, x.from, x.to, y.middle(), line->ink.height});
    }
  }
  std::map<const Line*, const ocr::Block*> owners;
  const std::vector<ocr::Block> found = ocr::RecordsOf(std::move(block));
  for (const ocr::Block& record : found) {
    for (const ocr::LineOnPage& one : record) owners[one.line] = &record;
  }
  std::vector<int> records = {0};
  for (size_t i = 1; i < rows.size(); ++i)
    records.push_back(records.back() +
                      (owners[rows[i].lines[0]] != owners[rows[i - 1].lines[0]] ? 1 : 0));
  return records;
}

// For each row of text, the table's row that it is in. A cell may wrap over several.
std::vector<int> RecordsOf(PhraseRows rows, const Columns& columns, const Frame& frame,
                           const Rules& rules) {
  const double height = frame.line_height();
  const Extent width = AreaAround(rows).x;
  std::vector<bool> is_ruled(rows.size());
  std::vector<double> pitches = {0};
  size_t most_cells = 0;
  for (const PhraseRow& row : rows) most_cells = std::max(most_cells, row.phrases.size());
  for (size_t i = 1; i < rows.size(); ++i) {
    is_ruled[i] = rules.Cross({width, {rows[i - 1].area.y.middle(), rows[i].area.y.middle()}});
    if (rows[i].phrases.size() == most_cells) pitches.push_back(PitchTo(rows, i));
  }
  const double usual_pitch = Quantile(std::move(pitches), 0.6);
  const int64_t ruled = std::ranges::count(is_ruled, true);
  const bool is_each_ruled = ruled >= 3 && 3 * ruled >= std::ssize(rows);

  std::vector<int> records = {0};
  // The latest phrase in each column of the table's latest row.
  std::map<int, const Phrase*> above;
  const auto over = [&](const Phrase& phrase) -> const Phrase* {
    const auto found = above.find(NearestColumn(phrase.x, columns));
    return found != above.end() ? found->second : nullptr;
  };
  const auto is_second_figure = [&](const Phrase& phrase) {
    return phrase.is_figure() && over(phrase) != nullptr && over(phrase)->is_figure();
  };
  // Whether its first word had no room after several others.
  const auto has_wrapped = [&](const Phrase& phrase) {
    const Phrase* before = over(phrase);
    return before != nullptr && before->members.size() > 1 && before->x.size() > 4 * height &&
           before->x.size() + phrase.members[0].x.size() + height >
               columns[NearestColumn(phrase.x, columns)].size();
  };
  for (size_t i = 0; i < rows.size(); ++i) {
    const std::vector<Phrase>& own = rows[i].phrases;
    if (i > 0) {
      const double pitch = PitchTo(rows, i);
      const bool is_tight = pitch < 1.9 * height;
      const bool has_fewer = own.size() < above.size();
      const bool is_closer = pitch < 0.85 * usual_pitch;
      const bool runs_on =
          has_fewer && is_tight && std::ranges::all_of(own, has_wrapped) &&
          (NearestColumn(own[0].x, columns) > 0 || absl::ascii_islower(own[0].text()[0]));
      const bool may_continue = is_each_ruled ? is_closer || has_fewer
                                              : runs_on || (is_closer && (has_fewer || is_tight));
      const bool continues =
          !is_ruled[i] &&
          (pitch < height || (may_continue && std::ranges::none_of(own, is_second_figure)));
      records.push_back(records.back() + (continues ? 0 : 1));
      if (!continues) above.clear();
    }
    for (const Phrase& phrase : own) above[NearestColumn(phrase.x, columns)] = &phrase;
  }
  return records;
}

// Cuts a phrase where it has a wide space in a gutter. Each piece goes into the columns that it is
// over.
void Place(const Phrase& phrase, int row, const Columns& columns, double height, Table& table,
           std::vector<Rect>& spans) {
  const std::vector<Phrase::Member>& members = phrase.members;
  for (size_t first = 0, end = 1; first < members.size(); first = end++) {
    for (; end < members.size(); ++end) {
      const Extent before = members[end - 1].x;
      const Extent after = members[end].x;
      if (after.from - before.to > 0.55 * height &&
          NearestColumn(before, columns) != NearestColumn(after, columns))
        break;
    }
    const Extent x = members[first].x | members[end - 1].x;
    const vision::Span under = ColumnsUnder(x, columns);
    if (under.size() > 1) spans.push_back({under.begin, row, under.end, row + 1});
    std::ranges::move(phrase.LinesOf(first, end),
                      std::back_inserter(table.at(row, NearestColumn(x, columns)).lines));
  }
}

bool IsSentence(const Phrase& phrase, double height) {
  constexpr int kFewestLetters = 24;
  return phrase.x.size() > 13 * height &&
         ocr::CountLetters(phrase.text()).letters() >= kFewestLetters;
}

bool LooksLikeTable(PhraseRows rows, double height) {
  const Columns columns = ColumnsOf(rows);
  int full_rows = 0;
  int markers = 0;
  int phrases = 0;
  int misfits = 0;
  int sentences = 0;
  for (const PhraseRow& row : rows) {
    // What was read in a picture makes no row.
    const auto is_sure = [](const Phrase& one) { return one.members[0].line->confidence >= 0.7; };
    if (std::ranges::count_if(row.phrases, is_sure) < 2) continue;
    ++full_rows;
    const std::string first = row.phrases[0].text();
    markers += MarkerSize(first) == first.size() ? 1 : 0;
    for (int last = -1; const Phrase& phrase : row.phrases) {
      const vision::Span under = ColumnsUnder(phrase.x, columns);
      ++phrases;
      misfits += under.size() != 1 || under.begin == last ? 1 : 0;
      sentences += IsSentence(phrase, height) ? 1 : 0;
      last = under.begin;
    }
  }
  const bool are_two_enough = columns.size() > 2 && phrases >= 2 * std::ssize(columns) - 1;
  if (columns.size() < 2 || full_rows < (are_two_enough ? 2 : 3)) return false;
  const bool is_list = columns.size() == 2 && 2 * markers > full_rows;
  return !is_list && 4 * misfits <= phrases && 4 * sentences < 3 * phrases &&
         3 * full_rows >= std::ssize(rows);
}

// Adds the tables in rows that may be several, with wider gaps between them than within.
void AddTables(PhraseRows rows, double height, std::vector<PhraseRows>& tables) {
  const auto is_single = [](const PhraseRow& row) { return row.phrases.size() < 2; };
  while (!rows.empty() && is_single(rows.front())) rows = rows.subspan(1);
  // The last row's cell may have wrapped.
  const auto is_wrapped = [&](size_t row) {
    const Phrase& phrase = rows[row].phrases[0];
    const bool is_first_cell = phrase.x.from < rows[0].phrases[0].x.to;
    return PitchTo(rows, row) < 2 * height &&
           (!is_first_cell ||
            (absl::ascii_islower(phrase.text()[0]) && phrase.x.to < rows[0].phrases[1].x.from));
  };
  size_t end = rows.size();
  while (end > 0 && is_single(rows[end - 1])) --end;
  while (end > 0 && end < rows.size() && is_wrapped(end)) ++end;
  rows = rows.first(end);
  if (rows.size() < 2) return;

  std::vector<double> pitches;
  for (size_t i = 1; i < rows.size(); ++i) pitches.push_back(PitchTo(rows, i));
  const auto widest = std::ranges::max_element(pitches);
  const double usual = Quantile(pitches, pitches.size() > 3 ? 0.7 : 0);
  if (*widest > std::max(1.7 * usual, 2.8 * height)) {
    const size_t cut = widest - pitches.begin() + 1;
    AddTables(rows.first(cut), height, tables);
    AddTables(rows.subspan(cut), height, tables);
  } else if (LooksLikeTable(rows, height)) {
    tables.push_back(rows);
  }
}

// Text that stands side by side in one region is no prose, so three rows of it make a table.
PhraseRows LongCellsAmong(PhraseRows rows, const Frame& frame) {
  const Columns columns = ColumnsOf(rows);
  if (!HasLongCells(rows, columns)) return {};
  const std::vector<int> records = RecordsOfLongCells(rows, frame);
  const auto is_full = [&](const PhraseRow& row) {
    return row.phrases.back().x.from > columns[0].to;
  };
  const int first = records[std::ranges::find_if(rows, is_full) - rows.begin()];
  const int last = records[rows.rend() - std::find_if(rows.rbegin(), rows.rend(), is_full) - 1];
  if (last - first < 2) return {};
  return {rows.begin() + (std::ranges::lower_bound(records, first) - records.begin()),
          rows.begin() + (std::ranges::upper_bound(records, last) - records.begin())};
}

}  // namespace

Table AlignedTable(PhraseRows rows, const Frame& frame, const Rules& rules, Columns columns) {
  if (columns.empty()) columns = ColumnsOf(rows);
  const std::vector<int> records = HasLongCells(rows, columns)
                                       ? RecordsOfLongCells(rows, frame)
                                       : RecordsOf(rows, columns, frame, rules);
  Table table(records.back() + 1, static_cast<int>(columns.size()));
  std::vector<Rect> spans;
  for (size_t i = 0; i < rows.size(); ++i) {
    for (const Phrase& phrase : rows[i].phrases)
      Place(phrase, records[i], columns, frame.line_height(), table, spans);
  }
  for (const Rect span : spans) {
    const auto row = table.cells.begin() + int64_t{span.top} * table.columns;
    const auto has_text = [](const Table::Cell& cell) { return !cell.lines.empty(); };
    if (std::count_if(row + span.left, row + span.right, has_text) == 1) table.Join(span);
  }
  table.Tidy(frame);
  return table;
}

std::vector<PhraseRows> TablesAmong(PhraseRows rows, const Frame& frame) {
  constexpr int kMostSingles = 4;
  const double height = frame.line_height();
  if (const PhraseRows table = LongCellsAmong(rows, frame); !table.empty()) return {table};
  std::vector<PhraseRows> tables;
  for (size_t first = 0, end = 1; first < rows.size(); first = end++) {
    frame.limits().CheckTime();
    if (rows[first].phrases.size() < 2) continue;
    Extent width = rows[first].area.x;
    for (int singles = 0; end < rows.size(); ++end) {
      const bool is_single = rows[end].phrases.size() < 2;
      singles = is_single ? singles + 1 : 0;
      if (singles > kMostSingles || (is_single && rows[end].area.x.size() > 0.75 * width.size()))
        break;
      width = width | rows[end].area.x;
    }
    AddTables(rows.subspan(first, end - first), height, tables);
  }
  return tables;
}

std::vector<PhraseRows> PlainTablesAmong(PhraseRows rows, const Frame& frame) {
  const double height = frame.line_height();
  const auto is_cells = [&](const PhraseRow& row) {
    const auto is_short = [](const Phrase& one) { return one.members.size() <= 2; };
    return row.phrases.size() >= 3 &&
           2 * std::ranges::count_if(row.phrases, is_short) > std::ssize(row.phrases) &&
           std::ranges::none_of(row.phrases,
                                [&](const Phrase& one) { return IsSentence(one, height); });
  };
  std::vector<PhraseRows> tables;
  for (size_t first = 0, end = 0; first < rows.size(); first = ++end) {
    const auto is_wrapped = [&](size_t row) {
      return row > first && rows[row].phrases.size() == 1 && PitchTo(rows, row) < 2 * height &&
             is_cells(rows[row - 1]);
    };
    while (end < rows.size() && (is_cells(rows[end]) || is_wrapped(end))) ++end;
    if (end - first < 3) continue;
    const double least_gap =
        std::max({1.1 * PitchTo(rows, first + 1), 1.1 * PitchTo(rows, first + 2), 2 * height});
    const bool stands_apart = (first == 0 || PitchTo(rows, first) > least_gap) &&
                              (end == rows.size() || PitchTo(rows, end) > least_gap);
    if (stands_apart) AddTables(rows.subspan(first, end - first), height, tables);
  }
  return tables;
}

}  // namespace skiff::document
