#ifndef SKIFF_CORE_VISION_BLOBS_H_
#define SKIFF_CORE_VISION_BLOBS_H_

#include <numeric>
#include <span>
#include <utility>
#include <vector>

namespace skiff::vision {

// Neighbouring pixels of one row, without `end`.
struct Run {
  int begin;
  int end;
  // Of the pixels' values, where they have any.
  float sum = 0;
};

// Gathers runs that touch, at a side or a corner, into blobs. It holds only those that reach the
// latest row. A Blob is made from a run and its row, and has `void Absorb(Blob&&)`.
template <class Blob>
class BlobFinder {
 public:
  // Rows come in order, and their runs from the left. Each blob that has ended is given to
  // `finish`, so the last row must be empty.
  template <class Finish>
  void AddRow(int y, std::span<const Run> runs, const Finish& finish) {
    parents_.resize(blobs_.size() + runs.size());
    std::iota(parents_.begin(), parents_.end(), 0);
    std::vector<Labelled> row;
    row.reserve(runs.size());
    for (auto above = above_.begin(); const Run& run : runs) {
      int blob = static_cast<int>(blobs_.size());
      blobs_.emplace_back(run, y);
      while (above != above_.end() && above->run.end < run.begin) ++above;
      for (auto other = above; other != above_.end() && other->run.begin <= run.end; ++other) {
        const int root = RootOf(other->blob);
        if (root == blob) continue;
        blobs_[root].Absorb(std::move(blobs_[blob]));
        blob = parents_[blob] = root;
      }
      row.push_back({run, blob});
    }

    std::vector<Blob> open;
    std::vector<int> renumbered(blobs_.size(), kNone);
    for (auto& [run, blob] : row) {
      const int root = RootOf(blob);
      if (renumbered[root] == kNone) {
        renumbered[root] = static_cast<int>(open.size());
        open.push_back(std::move(blobs_[root]));
      }
      blob = renumbered[root];
    }
    for (int blob = 0; blob < std::ssize(blobs_); ++blob) {
      if (parents_[blob] == blob && renumbered[blob] == kNone) finish(std::move(blobs_[blob]));
    }
    blobs_ = std::move(open);
    above_ = std::move(row);
  }

 private:
  static constexpr int kNone = -1;

  struct Labelled {
    Run run;
    int blob;
  };

  int RootOf(int blob) {
    while (parents_[blob] != blob) blob = parents_[blob] = parents_[parents_[blob]];
    return blob;
  }

  std::vector<Labelled> above_;
  std::vector<Blob> blobs_;
  // For each blob, the one that absorbed it, or else itself.
  std::vector<int> parents_;
};

}  // namespace skiff::vision

#endif  // SKIFF_CORE_VISION_BLOBS_H_
