#include "core/document/layout/rules.h"

namespace skiff::document {
namespace {

// A page with more is a pattern or a photograph.
constexpr size_t kMostRules = 1500;

// Gathers the thin pieces that one rule shows as.
class RuleJoiner {
 public:
  explicit RuleJoiner(double line_height) : height_(line_height) {}

  void Add(Rule piece) {
    if (rules_.size() > kMostRules) return;
    std::erase_if(rules_, [&](const Rule& rule) {
      if (std::abs(rule.at - piece.at) > 0.4 * height_ ||
          Overlap(rule.extent, piece.extent) < -height_ / 2)
        return false;
      const double share = rule.extent.size() / (rule.extent.size() + piece.extent.size());
      piece = {std::lerp(piece.at, rule.at, share), rule.extent | piece.extent};
      return true;
    });
    rules_.push_back(piece);
  }

  std::vector<Rule> rules() && {
    return rules_.size() > kMostRules ? std::vector<Rule>() : std::move(rules_);
  }

 private:
  double height_;
  std::vector<Rule> rules_;
};

// Follows the edge pixels of one row or column, over short gaps.
struct Stroke {
  // Returns the run that a pixel at `place` shows to have ended, which may be empty.
  vision::Span Add(int place, int widest_gap) {
    const vision::Span before = run;
    const bool is_new = place - run.end > widest_gap;
    run = {is_new ? place : run.begin, place + 1};
    return is_new ? before : vision::Span{0, 0};
  }

  vision::Span run = {-kFar, -kFar};
  static constexpr int kFar = 1 << 28;
};

// An edge is where one of two neighbouring samples is darker than one a little to their side.
void FlagEdges(const uint8_t* before, const uint8_t* own, const uint8_t* next, const uint8_t* after,
               std::span<char> flags) {
  constexpr int kLeastContrast = 26;
  char* __restrict is_edge = flags.data();
  for (size_t i = 0; i < flags.size(); ++i) {
    const uint8_t dark = std::min(own[i], next[i]);
    const uint8_t light = std::max(std::max(before[i], after[i]), dark);
    is_edge[i] = static_cast<uint8_t>(light - dark) >= kLeastContrast ? 1 : 0;
  }
}

void ForEachFlag(std::string_view flags, const auto& visit) {
  for (size_t i = flags.find('\1'); i < flags.size(); i = flags.find('\1', i)) {
    for (; i < flags.size() && flags[i] != 0; ++i) visit(static_cast<int>(i));
  }
}

// Samples the straightened page row by row.
class RuleScanner {
 public:
  RuleScanner(const Frame& frame, const Lines& lines)
      : frame_(frame),
        lines_(lines),
        inks_(frame.picture().bounds()),
        level_(frame.line_height()),
        upright_(frame.line_height()) {
    // A thinner rule than a sample is wide may be missed.
    const Area& page = frame.bounds();
    step_ = std::max(std::floor(std::min(frame.line_height() / 24, std::sqrt(page.size()) / 2000)),
                     1.0);
    // A long, thin picture that leans has far more in its bounds than it has pixels.
    step_ = std::max(step_, std::sqrt(page.size() / (4.0 * frame.picture().bounds().area())));
    height_ = frame.line_height() / step_;
    reach_ = static_cast<int>(std::clamp(height_ / 8, 2.0, 8.0));
    width_ = static_cast<int>(page.x.size() / step_);
    for (int i = 0; i < std::ssize(lines); ++i) inks_.Add(i, lines[i]->outline.bounds());
  }

  Rules Scan() && {
    if (width_ <= 2 * reach_) return {};
    const auto rows = static_cast<int>(frame_.bounds().y.size() / step_);
    const int held = 2 * reach_ + 1;
    std::vector<uint8_t> band(int64_t{held} * width_);
    const auto row = [&](int y) { return band.data() + int64_t{y % held} * width_; };
    std::vector<Stroke> columns(width_);
    std::string flags(width_ - 2 * reach_, 0);
    for (int newest = 0; newest < rows; ++newest) {
      frame_.limits().CheckTime();
      Sample(newest, row(newest));
      const int y = newest - reach_;
      if (y < reach_) continue;
      const auto at = [&](int down, int across) { return row(y + down) + reach_ + across; };
      Stroke stroke;
      // The samples of a thin rule that leans fall now in one row, and now in the next.
      FlagEdges(at(-reach_, 0), at(0, 0), at(1, 0), at(reach_, 0), flags);
      ForEachFlag(flags, [&](int i) { EndLevel(y, stroke.Add(reach_ + i, reach_ / 2)); });
      EndLevel(y, stroke.run);
      FlagEdges(at(0, -reach_), at(0, 0), at(0, 1), at(0, reach_), flags);
      ForEachFlag(flags,
                  [&](int i) { EndUpright(reach_ + i, columns[reach_ + i].Add(y, reach_ / 2)); });
    }
    for (int x = 0; x < width_; ++x) EndUpright(x, columns[x].run);
    return {std::move(level_).rules(), std::move(upright_).rules()};
  }

 private:
  Vec At(double x, double y) const {
    return {frame_.bounds().x.from + x * step_, frame_.bounds().y.from + y * step_};
  }

  // Beyond the picture its edge goes on, which makes no rule.
  void Sample(int y, uint8_t* to) const {
    // The compiler cannot tell that `to` leaves the originals alone.
    const Picture picture = frame_.picture();
    const int width = width_;
    const bool is_grey = picture.channels() == 1;
    Vec point = frame_.InPicture(At(0.5, y + 0.5));
    const Vec stride =
        (frame_.InPicture(At(width_ + 0.5, y + 0.5)) - point) * (1.0 / std::max(width_, 1));
    const int right = picture.width() - 1;
    const int bottom = picture.height() - 1;
    for (int x = 0; x < width; ++x, point = point + stride) {
      const int column = std::clamp(static_cast<int>(point.x), 0, right);
      const int row = std::clamp(static_cast<int>(point.y), 0, bottom);
      to[x] = is_grey ? picture.Level(column, row)
                      : std::min(picture.Level(column, row, 0), picture.Level(column, row, 2));
    }
  }

  bool IsLetter(Vec from, Vec to) const {
    const Vec start = frame_.InPicture(from);
    const Vec end = frame_.InPicture(to);
    return std::ranges::any_of(inks_.Near(PixelAt((start + end) * 0.5)), [&](int i) {
      const Box box = ocr::WithMargin(lines_[i]->ink);
      return box.Holds(start) && box.Holds(end);
    });
  }

  void EndLevel(int y, vision::Span run) {
    if (run.size() < 2 * height_) return;
    const Vec from = At(run.begin, y + 0.5);
    const Vec to = At(run.end, y + 0.5);
    if (!IsLetter(from, to)) level_.Add({from.y, {from.x, to.x}});
  }

  void EndUpright(int x, vision::Span run) {
    if (run.size() < 1.2 * height_) return;
    const Vec from = At(x + 0.5, run.begin);
    const Vec to = At(x + 0.5, run.end);
    if (!IsLetter(from, to)) upright_.Add({from.x, {from.y, to.y}});
  }

  const Frame& frame_;
  const Lines& lines_;
  GridIndex inks_;
  RuleJoiner level_;
  RuleJoiner upright_;
  // The pixels to a sample. The rest are in samples.
  double step_;
  double height_;
  int reach_;
  int width_;
};

}  // namespace

bool Rules::Cross(const Area& area) const { return ShareRuled(level, area.y, area.x) > 0.6; }

double ShareRuled(const std::vector<Rule>& rules, Extent across, Extent along) {
  double covered = 0;
  for (const Rule& rule : rules) {
    if (across.Holds(rule.at)) covered += std::max(Overlap(rule.extent, along), 0.0);
  }
  return std::min(covered / along.size(), 1.0);
}

Rules FindRules(const Frame& frame, const Lines& lines) { return RuleScanner(frame, lines).Scan(); }

}  // namespace skiff::document
