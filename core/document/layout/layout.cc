#include "core/document/layout/layout.h"

#include <deque>
#include <map>

#include "core/document/layout/aligned_tables.h"
#include "core/document/layout/figures.h"
#include "core/document/layout/insets.h"
#include "core/document/layout/ruled_tables.h"
#include "core/ocr/reading_order.h"

namespace skiff::document {
namespace {

Lines LinesOf(PhraseRows rows) {
  Lines lines;
  for (const PhraseRow& row : rows) lines.insert(lines.end(), row.lines.begin(), row.lines.end());
  return lines;
}

// Running titles and page numbers are near an edge, and stand apart from the rest.
void MarkMargins(std::vector<Part>& parts, const Frame& frame) {
  constexpr double kMarginShare = 0.085;
  constexpr double kFewestLinesToAPage = 40;
  const Extent page = frame.bounds().y;
  const double height = frame.line_height();
  if (page.size() < kFewestLinesToAPage * height) return;
  for (const BlockKind kind : {BlockKind::kHeader, BlockKind::kFooter}) {
    // How far a part reaches into the page from that edge.
    const auto reach = [&](const Part& part) {
      const Extent y = part.area.y;
      return kind == BlockKind::kHeader ? Extent{y.from - page.from, y.to - page.from}
                                        : Extent{page.to - y.to, page.to - y.from};
    };
    double first = page.size();
    for (const Part& part : parts) first = std::min(first, reach(part).from);
    const auto is_outermost = [&](const Part& part) { return reach(part).from < first + height; };
    double end = 0;
    double next = page.size();
    for (const Part& part : parts) {
      if (is_outermost(part)) end = std::max(end, reach(part).to);
      if (!is_outermost(part)) next = std::min(next, reach(part).from);
    }
    if (end > kMarginShare * page.size() || end > first + 3 * height || next < end + height ||
        next == page.size())
      continue;
    for (Part& part : parts) {
      if (is_outermost(part) && (part.kind == BlockKind::kParagraph || part.level == 3)) {
        part.kind = kind;
        part.level = 0;
      }
    }
  }
}

// Tables and figures first take their lines. The rest are then put in order around them.
class PageLayout {
 public:
  PageLayout(std::vector<Line> lines, const Frame& frame, std::vector<Zone> zones,
             const TableModel* table_model)
      : lines_(std::move(lines)),
        frame_(frame),
        zones_(std::move(zones)),
        table_model_(table_model),
        body_(Type::Of(Free(), frame)),
        rules_(FindRules(frame, Free())) {}

  std::vector<Part> Parts() && {
    TakeRuledTables();
    TakeZones();
    TakeFigures();
    LiftInsets();
    TakeTablesAcrossColumns();
    for (const ocr::Region& region : Sort()) AddRegion(region);
    PlaceInsets();
    MarkMargins(parts_, frame_);
    return std::move(parts_);
  }

 private:
  struct Inset {
    Area area;
    // With its captions.
    std::vector<Part> parts = {};
  };

  // The lines that nothing has taken, and whose middles are in the area.
  Lines Free(const std::optional<Area>& area = {}) {
    Lines free;
    for (Line& line : lines_) {
      if (!owners_.contains(&line) && (!area || area->Holds(frame_.AreaOf(line.ink).middle())))
        free.push_back(&line);
    }
    return free;
  }

  void Take(const Lines& lines, Part part) {
    for (const Line* line : lines) owners_[line] = taken_.size();
    taken_.emplace_back(std::move(part));
  }

  void TakeTable(PhraseRows rows) {
    const Lines lines = LinesOf(rows);
    std::optional<Table> table;
    if (table_model_ != nullptr)
      table = About("the table model", [&] { return table_model_->TableOf(lines, frame_); });
    if (!table) table = AlignedTable(rows, frame_, rules_);
    Take(lines,
         {.kind = BlockKind::kTable, .area = frame_.AreaOf(lines), .table = std::move(table)});
  }

  void TakeFigure(const Area& area) {
    const Lines lines = Free(area);
    Part figure{BlockKind::kFigure, area};
    for (const Lines& row : frame_.RowsOf(lines)) {
      for (const Line* line : row)
        figure.entries.push_back(
            {*line, line == row[0] ? Part::Break::kLine : Part::Break::kSpace});
    }
    Take(lines, std::move(figure));
  }

  void TakeRuledTables() {
    for (const Grid& grid : FindGrids(rules_, frame_)) {
      const Lines lines = Free(grid.area());
      if (std::optional<Table> table = RuledTable(grid, lines, frame_))
        Take(lines, {.kind = BlockKind::kTable, .area = grid.area(), .table = std::move(table)});
    }
  }

  void TakeZones() {
    for (const Zone& zone : zones_) {
      const auto overlaps = [&](const std::optional<Part>& part) {
        return 2 * Overlap(part->area, zone.area) > std::min(part->area.size(), zone.area.size());
      };
      if (std::ranges::any_of(taken_, overlaps)) continue;
      if (zone.kind != BlockKind::kTable && zone.kind != BlockKind::kFigure) continue;
      // A model's box is seldom exact, and it may take a table for a figure.
      const std::vector<PhraseRow> rows =
          PhraseRowsOf(Free(Area{zone.area.x.Grown(frame_.line_height()), zone.area.y}), frame_);
      const auto is_all = [&](PhraseRows table) { return table.size() == rows.size(); };
      if (zone.kind == BlockKind::kFigure &&
          std::ranges::none_of(TablesAmong(rows, frame_), is_all)) {
        TakeFigure(zone.area);
      } else if (rows.size() > 1) {
        TakeTable(rows);
      }
    }
  }

  void TakeFigures() {
    std::vector<Area> areas;
    areas.reserve(taken_.size());
    for (const std::optional<Part>& part : taken_) areas.push_back(part->area);
    for (const Area& area : FindFigures(frame_, Free(), rules_, areas)) TakeFigure(area);
  }

  // The lines are put in order as if insets were not there.
  void LiftInsets() {
    for (size_t i = 0; i < taken_.size(); ++i) {
      const Area area = taken_[i]->area;
      const std::optional<Captions> captions = CaptionsIfInset(area, Free(), frame_);
      if (!captions) continue;
      std::vector<Part>& parts = insets_.emplace_back(Inset{area}).parts;
      const auto add_caption = [&](const Lines& lines) {
        if (lines.empty()) return;
        parts.push_back(
            {.kind = BlockKind::kParagraph, .area = frame_.AreaOf(lines), .is_caption = true});
        inset_areas_.push_back(parts.back().area);
        for (const Lines& row : frame_.RowsOf(lines)) {
          for (const Line* line : row) {
            parts.back().entries.push_back(
                {*line, line == row[0] ? Part::Break::kWrap : Part::Break::kSpace});
            owners_[line] = i;
          }
        }
      };
      inset_areas_.push_back(area);
      add_caption(captions->above);
      parts.push_back(*std::exchange(taken_[i], {}));
      add_caption(captions->below);
    }
  }

  // Each goes after the last text that runs beside it, and so before those that were placed there
  // already.
  void PlaceInsets() {
    std::ranges::sort(insets_, std::greater(), [](const Inset& one) { return one.area.y.from; });
    for (const auto& [area, parts] : insets_) {
      const Area reach{area.x.Grown(3 * frame_.line_height()), area.y};
      const auto last = std::find_if(parts_.rbegin(), parts_.rend(), [&](const Part& part) {
        return !part.entries.empty() && !part.is_caption && Overlap(part.area, reach) > 0;
      });
      parts_.insert(last == parts_.rend() ? parts_.end() : last.base(), parts.begin(), parts.end());
    }
  }

  // The gutter between two columns of prose may happen to run on through a table.
  void TakeTablesAcrossColumns() {
    const std::vector<PhraseRow> rows = PhraseRowsOf(Free(), frame_);
    const std::vector<PhraseRows> tables = PlainTablesAmong(rows, frame_);
    if (tables.empty()) return;
    std::map<const Line*, int> regions;
    for (int number = 0; const ocr::Region& region : Sort()) {
      for (const Line* line : region) regions[line] = number;
      ++number;
    }
    for (const PhraseRows table : tables) {
      const auto is_cut = [&](const PhraseRow& row) {
        return regions[row.lines[0]] != regions[row.lines.back()];
      };
      if (std::ranges::any_of(table, is_cut)) TakeTable(table);
    }
  }

  // In it, what has been taken is a paragraph of stand-ins, which it owns.
  std::vector<ocr::Region> Sort() {
    Lines lines = Free();
    for (const Line& line : stand_ins_) owners_.erase(&line);
    stand_ins_.clear();
    const double height = frame_.line_height();
    for (size_t i = 0; i < taken_.size(); ++i) {
      if (!taken_[i]) continue;
      const Area& area = taken_[i]->area;
      const int count = std::max(static_cast<int>(area.y.size() / (1.4 * height)), 1);
      for (int row = 0; row < count; ++row) {
        const double level = std::lerp(area.y.from, area.y.to, (row + 0.5) / count);
        Line& line = stand_ins_.emplace_back();
        for (int words = static_cast<int>(area.x.size() / (3 * height)); words >= 0; --words)
          line.text += "filler ";
        line.ink = frame_.BoxOf({area.x, Extent{level, level}.Grown(height / 2)});
        owners_[&line] = i;
        lines.push_back(&line);
      }
    }
    std::vector<Rect> insets;
    insets.reserve(insets_.size());
    for (const Inset& inset : insets_) insets.push_back(frame_.BoxOf(inset.area).bounds());
    return InReadingOrder(lines, frame_.picture(), frame_.is_right_to_left(), insets);
  }

  void AddRegion(const ocr::Region& region) {
    Lines level;
    std::ranges::copy_if(region, std::back_inserter(level), [&](const Line* line) {
      return !owners_.contains(line) && frame_.RunsAlongRows(*line);
    });
    const std::vector<PhraseRow> rows = PhraseRowsOf(level, frame_);
    for (const PhraseRows table : TablesAmong(rows, frame_)) TakeTable(table);

    Lines prose;
    std::vector<size_t> waiting;
    const auto flush = [&] {
      std::ranges::move(ProseOf(std::exchange(prose, {}), frame_, body_, zones_, inset_areas_),
                        std::back_inserter(parts_));
      for (const size_t part : std::exchange(waiting, {}))
        parts_.push_back(*std::exchange(taken_[part], {}));
    };
    for (Line* line : region) {
      if (const auto owner = owners_.find(line); owner != owners_.end()) {
        if (taken_[owner->second] && std::ranges::count(waiting, owner->second) == 0)
          waiting.push_back(owner->second);
        continue;
      }
      // Text that runs beside a table or a figure comes before it.
      if (!waiting.empty() && frame_.AreaOf(line->ink).y.middle() > taken_[waiting[0]]->area.y.to)
        flush();
      prose.push_back(line);
    }
    flush();
  }

  std::vector<Line> lines_;
  const Frame& frame_;
  std::vector<Zone> zones_;
  const TableModel* table_model_;
  // Tables and figures, until they move to `parts_`, and which of them each line is in.
  std::vector<std::optional<Part>> taken_;
  std::map<const Line*, size_t> owners_;
  std::vector<Inset> insets_;
  // And those of their captions.
  std::vector<Area> inset_areas_;
  std::deque<Line> stand_ins_;
  Type body_;
  Rules rules_;
  std::vector<Part> parts_;
};

}  // namespace

Layout::Layout(const DocumentOptions& options) {
  const LoadOptions& loading = options.ocr_options.load_options;
  if (!options.layout_model.empty())
    About("the layout model", [&] { layout_model_.emplace(options.layout_model, loading); });
  if (!options.table_model.empty())
    About("the table model " + Quoted(options.table_model),
          [&] { table_model_.emplace(options.table_model, loading); });
}

std::vector<Part> Layout::PartsOf(std::vector<Line> lines, const Frame& frame) const {
  std::vector<Zone> zones;
  if (layout_model_)
    zones = About("the layout model", [&] { return layout_model_->ZonesOf(frame); });
  return PageLayout(std::move(lines), frame, std::move(zones),
                    table_model_ ? &*table_model_ : nullptr)
      .Parts();
}

void Layout::ReleaseIdleMemory() const {
  if (layout_model_) layout_model_->ReleaseIdleMemory();
  if (table_model_) table_model_->ReleaseIdleMemory();
}

}  // namespace skiff::document
