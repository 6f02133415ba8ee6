#include "objects.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>

namespace skiff::tasks {
namespace {

struct Candidate {
  double area() const { return std::max(far.x - near.x, 0.0) * std::max(far.y - near.y, 0.0); }

  int index;
  float score;
  // The top left and the bottom right.
  Vec near;
  Vec far;
  // Its place in reading order, and what breaks a tie there, if the model gives those.
  std::pair<float, float> order = {};
};
using Candidates = std::vector<Candidate>;

double Overlap(const Candidate& a, const Candidate& b) {
  const Candidate both{0,
                       0,
                       {std::max(a.near.x, b.near.x), std::max(a.near.y, b.near.y)},
                       {std::min(a.far.x, b.far.x), std::min(a.far.y, b.far.y)}};
  return both.area() / (a.area() + b.area() - both.area());
}

// Keeps each box unless a surer one of its class overlaps it too much. The surest come first.
Candidates Suppressed(const Candidates& all, const Suppression& rules, const CallLimits& limits) {
  std::map<int, int> seen;
  Candidates kept;
  for (const Candidate& candidate : all) {
    limits.CheckTime();
    if (std::ssize(kept) == rules.most_kept) break;
    const auto hides = [&](const Candidate& surer) {
      return surer.index == candidate.index && Overlap(surer, candidate) > rules.most_overlap;
    };
    if (++seen[candidate.index] <= rules.most_candidates && std::ranges::none_of(kept, hides))
      kept.push_back(candidate);
  }
  return kept;
}

// A float32 result of one image, as rows and columns.
struct Table {
  static std::optional<Table> Of(const Tensor& result) {
    const bool is_one = result.rank() == 2 || (result.rank() == 3 && result.shape()[0] == 1);
    if (result.dtype() != DataType::kFloat32 || !is_one) return std::nullopt;
    const int64_t columns = result.shape().back();
    return Table{result.values<float>().data(), result.shape()[result.rank() - 2], columns, columns,
                 1};
  }

  float operator()(int64_t row, int64_t column) const { return data[row * down + column * across]; }
  Vec PointAt(int64_t row, int64_t column) const {
    return {(*this)(row, column), (*this)(row, column + 1)};
  }
  Table Transposed() const { return {data, columns, rows, across, down}; }

  const float* data;
  int64_t rows;
  int64_t columns;
  int64_t down;
  int64_t across;
};

// Reads the layouts of results. Each function gives none if they are not in its own.
class Decoder {
 public:
  Decoder(const Outputs& results, const TaskModel& model, const Prepared& prepared)
      : model_(model),
        labels_(std::ssize(model.recipe().labels)),
        least_(static_cast<float>(model.recipe().min_score.value_or(0.5))),
        input_{static_cast<int>(prepared.input.shape()[3]),
               static_cast<int>(prepared.input.shape()[2])},
        is_batched_(results.size() > 0 && results[0].rank() == 3) {
    for (const Tensor& result : results) {
      const std::optional<Table> table = Table::Of(result);
      if (!table) break;
      tables_.push_back(*table);
    }
  }

  // PaddleDetection's rows of a class, a score and a box, and perhaps a reading order.
  std::optional<Candidates> ClassFirstRows() const {
    if (tables_.empty() || is_batched_) return std::nullopt;
    const Table& rows = tables_[0];
    // Some of its ops say that they found nothing with one number.
    if (rows.rows * rows.columns <= 1) return Candidates();
    if (rows.columns < 6 || rows.columns > 8) return std::nullopt;
    Candidates found;
    for (int64_t i = 0; i < rows.rows; ++i) {
      const std::pair order(rows.columns > 6 ? rows(i, 6) : 0, rows.columns > 7 ? -rows(i, 7) : 0);
      Add({IndexOf(rows(i, 0)), rows(i, 1), rows.PointAt(i, 2), rows.PointAt(i, 4), order}, found);
    }
    return found;
  }

  // Ultralytics' rows of a box, a score and a class. Its bare results have far more columns than
  // rows.
  std::optional<Candidates> ClassLastRows() const {
    if (tables_.empty() || !model_.recipe().has_class_last) return std::nullopt;
    const Table& rows = tables_[0];
    if (rows.columns < 6 || rows.columns == CellsOfYolo() || rows.rows == 3 * CellsOfYolo())
      return std::nullopt;
    Candidates found;
    for (int64_t i = 0; i < rows.rows; ++i) {
      const float index = rows(i, 5);
      if (index != std::floor(index)) return std::nullopt;
      Add({IndexOf(index), rows(i, 4), rows.PointAt(i, 0), rows.PointAt(i, 2)}, found);
    }
    return found;
  }

  // For each cell, a box's middle and size and the classes' scores: as columns from YOLOv8 on, and
  // before that as rows, with the confidence that there is an object ahead of the scores.
  std::optional<Candidates> YoloCells() const {
    if (!is_batched_ || tables_.empty() || (tables_.size() > 1 && !model_.recipe().has_class_last))
      return std::nullopt;
    const bool is_older =
        tables_[0].columns != CellsOfYolo() && tables_[0].rows == 3 * CellsOfYolo();
    if (!is_older && tables_[0].columns < std::min(tables_[0].rows, CellsOfYolo()))
      return std::nullopt;
    const Table cells = is_older ? tables_[0] : tables_[0].Transposed();
    const int first = is_older ? 5 : 4;
    const int64_t all = cells.columns - first;
    if (all < 1) return std::nullopt;
    // Masks and poses have more numbers after the scores.
    const int64_t classes =
        model_.recipe().has_class_last && labels_ > 0 ? std::min(labels_, all) : all;
    model_.CheckClassCount(classes);
    Candidates found;
    for (int64_t i = 0; i < cells.rows; ++i) {
      int best = 0;
      for (int c = 1; c < classes; ++c) {
        if (cells(i, first + c) > cells(i, first + best)) best = c;
      }
      const Vec half = cells.PointAt(i, 2) * 0.5;
      Add({best, cells(i, first + best) * (is_older ? cells(i, 4) : 1), cells.PointAt(i, 0) - half,
           cells.PointAt(i, 0) + half},
          found);
    }
    return found;
  }

  // PaddleDetection without its suppression: boxes [cells, 4], and scores [classes, cells].
  std::optional<Candidates> BoxesAndScores() const {
    if (tables_.size() != 2 || tables_[0].columns != 4 || tables_[1].columns != tables_[0].rows)
      return std::nullopt;
    const Table& boxes = tables_[0];
    return Scored(tables_[1].Transposed(), Candidates(), [&](int64_t cell) {
      return std::pair(boxes.PointAt(cell, 0), boxes.PointAt(cell, 2));
    });
  }

  // PicoDet's heads: each level's scores [cells, classes], and then each level's distances from its
  // cells to the four sides of their boxes, as the logits of each whole number of cells.
  std::optional<Candidates> PicoDetHeads() const {
    const size_t levels = tables_.size() / 2;
    const std::vector<int>& strides = model_.recipe().strides;
    constexpr size_t kMostLevels = 6;
    if (levels == 0 || levels > kMostLevels || tables_.size() % 2 != 0) return std::nullopt;
    Candidates found;
    for (size_t level = 0; level < levels; ++level) {
      const Table& scores = tables_[level];
      const Table& sides = tables_[levels + level];
      const int stride = level < strides.size() ? strides[level] : 8 << level;
      const int64_t across = (input_.width + stride - 1) / stride;
      const int64_t bins = sides.columns / 4;
      if (scores.rows != across * ((input_.height + stride - 1) / stride) ||
          sides.rows != scores.rows || bins == 0 || sides.columns % 4 != 0) {
        return std::nullopt;
      }
      found = Scored(scores, std::move(found), [&](int64_t cell) {
        const auto distance = [&](int side) {
          return MeanBin(sides, cell, side * bins, bins) * stride;
        };
        const int64_t row = cell / across;
        const Vec middle =
            Vec{static_cast<double>(cell % across) + 0.5, static_cast<double>(row) + 0.5} * stride;
        return std::pair(middle - Vec{distance(0), distance(1)},
                         middle + Vec{distance(2), distance(3)});
      });
    }
    return found;
  }

 private:
  // Of its three levels, with one box each.
  int64_t CellsOfYolo() const {
    int64_t cells = 0;
    for (const int stride : {8, 16, 32})
      cells +=
          int64_t{(input_.width + stride - 1) / stride} * ((input_.height + stride - 1) / stride);
    return cells;
  }

  static int IndexOf(float number) {
    return number >= 0 && number < 0x1p24F ? static_cast<int>(number) : -1;
  }

  static double MeanBin(const Table& logits, int64_t row, int64_t first, int64_t bins) {
    float most = logits(row, first);
    for (int64_t i = 1; i < bins; ++i) most = std::max(most, logits(row, first + i));
    double total = 0;
    double weighted = 0;
    for (int64_t i = 0; i < bins; ++i) {
      const double odds = std::exp(logits(row, first + i) - most);
      total += odds;
      weighted += odds * static_cast<double>(i);
    }
    return weighted / total;
  }

  void Add(const Candidate& candidate, Candidates& found) const {
    if (candidate.index >= 0 && candidate.score >= least_ && candidate.score > 0 &&
        !std::isnan(candidate.order.first + candidate.order.second)) {
      found.push_back(candidate);
    }
  }

  // Adds a candidate for each cell and class whose score is enough.
  template <class BoxOf>
  Candidates Scored(const Table& scores, Candidates found, const BoxOf& box_of) const {
    model_.CheckClassCount(scores.columns);
    for (int64_t cell = 0; cell < scores.rows; ++cell) {
      for (int index = 0; index < scores.columns; ++index) {
        if (!(scores(cell, index) >= least_)) continue;
        const auto [near, far] = box_of(cell);
        Add({index, scores(cell, index), near, far}, found);
      }
    }
    return found;
  }

  const TaskModel& model_;
  int64_t labels_;
  float least_;
  Size input_;
  bool is_batched_;
  // The results, up to the first that is no table.
  std::vector<Table> tables_;
};

}  // namespace

std::vector<Detection> ObjectsIn(const Outputs& results, const TaskModel& model,
                                 const Prepared& prepared, const CallLimits& limits) {
  const Decoder decoder(results, model, prepared);
  std::optional<Candidates> found = decoder.ClassFirstRows();
  if (!found) found = decoder.ClassLastRows();
  const bool is_suppressed = found.has_value();
  if (!found) found = decoder.BoxesAndScores();
  if (!found) found = decoder.PicoDetHeads();
  if (!found) found = decoder.YoloCells();
  if (!found) RefuseResults(results, "upright boxes in any layout that Skiff knows");

  const auto in_image = [&](Vec point) {
    if (model.undoes_resizing()) point = {point.x * prepared.scale.x, point.y * prepared.scale.y};
    point = prepared.Original(point);
    return Vec{std::clamp<double>(point.x, 0, prepared.original.width),
               std::clamp<double>(point.y, 0, prepared.original.height)};
  };
  std::erase_if(*found, [&](const Candidate& one) {
    const Vec size = in_image(one.far) - in_image(one.near);
    return !(size.x > 0 && size.y > 0);
  });
  std::ranges::stable_sort(*found, std::greater(), &Candidate::score);
  if (!is_suppressed) found = Suppressed(*found, model.recipe().suppression, limits);
  found->resize(std::min<size_t>(found->size(), model.recipe().top_k.value_or(INT32_MAX)));
  std::ranges::stable_sort(*found, {}, &Candidate::order);

  std::vector<Detection> objects;
  for (const Candidate& one : *found) {
    const Vec near = in_image(one.near);
    const Vec far = in_image(one.far);
    objects.push_back(
        {model.LabelOf(one.index), one.index, one.score, near.x, near.y, far.x, far.y});
  }
  return objects;
}

}  // namespace skiff::tasks
