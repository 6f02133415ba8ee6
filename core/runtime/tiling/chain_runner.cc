#include "core/runtime/tiling/chain_runner.h"

#include <algorithm>
#include <cstring>
#include <numeric>

#include "absl/cleanup/cleanup.h"
#include "core/ops/op_spec.h"

namespace skiff {
namespace {

using Links = absl::Span<const ChainLink>;
using Clock = std::chrono::steady_clock;
using Access = RegionKernel::Access;

Interval Widened(Interval interval, int64_t granule, int64_t size) {
  return {interval.begin / granule * granule, std::min(RoundUp(interval.end, granule), size)};
}

Interval Union(Interval a, Interval b) {
  return a.size() == 0 ? b : Interval{std::min(a.begin, b.begin), std::max(a.end, b.end)};
}

// Part `index` of `parts` nearly equal ones.
Interval Part(int64_t size, int64_t granule, int64_t index, int64_t parts) {
  const int64_t granules = DivideRoundingUp(size, granule);
  return {granules * index / parts * granule,
          std::min(granules * (index + 1) / parts * granule, size)};
}

}  // namespace

// One region of the last link, from top to bottom. A link computes rows only when one that reads
// it wants them, and keeps them only until all those have moved on.
class ChainRunner::Sweep {
 public:
  Sweep(Links links, Lane& lane, int64_t image, const Region& region, float* out)
      : links_(links), lane_(lane), image_(image), states_(links.size()) {
    const Images& size = links.back().size;
    out_ = WholeImage(out, size.height, size.width, size.channels);
    states_.back().region = region;
    for (int index = static_cast<int>(links.size()); index-- > 0;) Plan(index);
  }

  absl::Status Run() {
    const absl::Cleanup release = [this] {
      lane_.kernels.EndKernel();
      lane_.buffers.EndKernel();
    };
    return Produce(static_cast<int>(links_.size()) - 1, states_.back().region.rows.end);
  }

 private:
  struct Reader {
    int link;
    size_t input;
  };

  struct State {
    // All that the link computes in this sweep.
    Region region;
    absl::InlinedVector<Reader, 2> readers;
    // The rows that one call of the kernel computes.
    int64_t fewest = 0;
    int64_t most = 0;
    // The rows that the link has computed and still holds. They end at the next row to compute.
    Piece held;
    // The rows that `held` has room for, or is to be given.
    int64_t capacity = 0;
  };

  Piece WholeImage(const float* images, int64_t height, int64_t width, int64_t channels) const {
    return {const_cast<float*>(images) + image_ * height * width * channels,
            {{0, height}, {0, width}},
            channels};
  }

  // The link's readers have been planned.
  void Plan(int index) {
    // Small enough for the first-level cache, and large enough to outweigh a call.
    constexpr int64_t kStepFloats = 4 << 10;
    const ChainLink& link = links_[index];
    const RegionKernel& kernel = *link.kernel;
    State& state = states_[index];
    auto& [rows, columns] = state.region;
    rows = Widened(rows, kernel.granule, link.size.height);
    columns = Widened(columns, kernel.granule, link.size.width);
    state.held = {nullptr, {{rows.begin, rows.begin}, columns}, link.size.channels};

    // The more weights a call reads, the more pixels it should use them on.
    const int64_t pixels = std::clamp<int64_t>(kernel.fixed_bytes >> 9, 1, 96);
    state.fewest = RoundUp(DivideRoundingUp(pixels, columns.size()), kernel.granule);
    state.most =
        RoundUp(std::max(kStepFloats / state.held.row_floats(), state.fewest), kernel.granule);
    state.capacity += state.fewest - 1;

    for (size_t i = 0; i < link.inputs.size(); ++i) {
      if (link.inputs[i].link == kAbsent) continue;
      State& source = states_[link.inputs[i].link];
      const Region needed = kernel.Needs(i, state.region);
      source.region = {Union(source.region.rows, needed.rows),
                       Union(source.region.columns, needed.columns)};
      source.readers.push_back({index, i});
      source.capacity = std::max(source.capacity, link.RowsRead(i, state.most));
    }
  }

  // Computes the link's rows up to `end`, at least.
  absl::Status Produce(int index, int64_t end) {
    const ChainLink& link = links_[index];
    State& state = states_[index];
    for (int64_t& next = state.held.region.rows.end; next < end;) {
      const int64_t count =
          std::clamp(RoundUp(end - next, link.kernel->granule), state.fewest, state.most);
      const Region region{{next, std::min(next + count, state.region.rows.end)},
                          state.region.columns};
      for (size_t i = 0; i < link.inputs.size(); ++i) {
        if (link.inputs[i].link == kAbsent) continue;
        SKIFF_RETURN_IF_ERROR(Produce(link.inputs[i].link, link.kernel->Needs(i, region).rows.end));
      }
      const Clock::time_point start = lane_.times.empty() ? Clock::time_point() : Clock::now();
      SKIFF_RETURN_IF_ERROR(Compute(link, state, region));
      lane_.kernels.EndKernel();
      if (!lane_.times.empty()) lane_.times[index] += Clock::now() - start;
      next = region.rows.end;
    }
    return absl::OkStatus();
  }

  absl::Status Compute(const ChainLink& link, State& state, const Region& region) {
    absl::InlinedVector<Piece, 5> inputs(link.inputs.size());
    for (size_t i = 0; i < inputs.size(); ++i) {
      SKIFF_ASSIGN_OR_RETURN(inputs[i], Fetch(link, i, region));
    }
    const bool is_last = state.readers.empty();
    const bool is_direct = is_last && region.columns == out_.region.columns;
    if (!is_direct) SKIFF_RETURN_IF_ERROR(MakeRoom(state, region.rows.end));
    const Piece out{(is_direct ? out_ : state.held).at(region.rows.begin, region.columns.begin),
                    region, link.size.channels};
    SKIFF_RETURN_IF_ERROR(link.kernel->Run(lane_.kernels, image_, inputs, out));
    if (is_last && !is_direct) Copy(out, out_, region);
    return absl::OkStatus();
  }

  absl::StatusOr<Piece> Fetch(const ChainLink& link, size_t input, const Region& out) {
    const auto& [producer, tensor] = link.inputs[input];
    const Access access = link.kernel->access(input);
    if (access == Access::kWhole) return Piece{const_cast<float*>(tensor.data<float>())};
    const Piece source = producer != kAbsent ? states_[producer].held
                                             : WholeImage(tensor.data<float>(), tensor.dim(1),
                                                          tensor.dim(2), tensor.dim(3));
    const Region needed = link.kernel->Needs(input, out);
    const Interval columns = access == Access::kAround ? source.region.columns : needed.columns;
    Piece piece{
        source.at(needed.rows.begin, columns.begin), {needed.rows, columns}, source.channels};
    if (columns == source.region.columns || needed.rows.size() == 1) return piece;
    SKIFF_ASSIGN_OR_RETURN(piece.data,
                           lane_.kernels.Scratch<float>(needed.pixels() * piece.channels));
    Copy(source, piece, needed);
    return piece;
  }

  static void Copy(const Piece& from, const Piece& to, const Region& region) {
    const auto& [rows, columns] = region;
    for (int64_t row = rows.begin; row < rows.end; ++row) {
      std::copy_n(from.at(row, columns.begin), columns.size() * from.channels,
                  to.at(row, columns.begin));
    }
  }

  // Drops the rows that will not be read again, if that is free or if rows up to `end` do not fit.
  absl::Status MakeRoom(State& state, int64_t end) {
    Piece& held = state.held;
    const auto [first, next] = held.region.rows;
    int64_t keep = next;
    for (const auto& [link, input] : state.readers) {
      const State& reader = states_[link];
      const int64_t row = reader.held.region.rows.end;
      if (row == reader.region.rows.end) continue;
      const Region needed = links_[link].kernel->Needs(input, {{row, row + 1}, {0, 1}});
      keep = std::min(keep, needed.rows.begin);
    }
    if (keep < next && end - first <= state.capacity) return absl::OkStatus();

    float* room = held.data;
    if (room == nullptr || end - keep > state.capacity) {
      state.capacity = std::max(end - keep, state.capacity + (room != nullptr ? 2 : 0));
      SKIFF_ASSIGN_OR_RETURN(room,
                             lane_.buffers.Scratch<float>(state.capacity * held.row_floats()));
    }
    if (keep < next) {
      std::memmove(room, held.at(keep, held.region.columns.begin),
                   (next - keep) * held.row_floats() * sizeof(float));
    }
    held.data = room;
    held.region.rows.begin = keep;
    return absl::OkStatus();
  }

  Links links_;
  Lane& lane_;
  int64_t image_;
  Piece out_;
  std::vector<State> states_;
};

absl::Status ChainRunner::Run(Links links, TilePlanner::Cuts cuts, float* out,
                              std::vector<double>* shares) {
  while (std::ssize(lanes_) < context_.threads())
    lanes_.emplace_back(no_workers_, context_.budget());
  for (Lane& lane : lanes_) {
    lane.status = absl::OkStatus();
    lane.times.assign(shares != nullptr ? links.size() : 0, {});
  }
  const Images& size = links.back().size;
  const int64_t granule = links.back().kernel->granule;
  constexpr int64_t kAlwaysWorthAThread = 1 << 20;
  context_.ParallelRanges(
      size.count * cuts.bands * cuts.strips, kAlwaysWorthAThread,
      [&](int64_t begin, int64_t end, int thread) {
        Lane& lane = lanes_[thread];
        for (int64_t index = begin; index < end && lane.status.ok(); ++index) {
          const int64_t band = index / cuts.strips;
          const Region region{Part(size.height, granule, band % cuts.bands, cuts.bands),
                              Part(size.width, granule, index % cuts.strips, cuts.strips)};
          lane.status = Sweep(links, lane, band / cuts.bands, region, out).Run();
        }
      });

  for (const Lane& lane : lanes_) SKIFF_RETURN_IF_ERROR(lane.status);
  if (shares == nullptr) return absl::OkStatus();
  shares->assign(links.size(), 0);
  for (const Lane& lane : lanes_) {
    for (size_t i = 0; i < links.size(); ++i) (*shares)[i] += lane.times[i].count();
  }
  const double total = std::max(std::reduce(shares->begin(), shares->end()), 1.0);
  for (double& share : *shares) share /= total;
  return absl::OkStatus();
}

}  // namespace skiff
