#ifndef SKIFF_CORE_RUNTIME_PROFILER_H_
#define SKIFF_CORE_RUNTIME_PROFILER_H_

#include <chrono>
#include <string>
#include <vector>

#include "core/backends/common/backend.h"
#include "core/base/status.h"
#include "core/graph/graph.h"
#include "skiff/records.h"

namespace skiff {

// Times the nodes of a run, one after another. Only a profiler that is on may be used.
class Profiler {
 public:
  using Clock = std::chrono::steady_clock;

  // The profiler is off if `entries` is null. `queue` is null for the host.
  Profiler(std::vector<OpTime>* entries, DeviceQueue* queue) : entries_(entries), queue_(queue) {}

  bool is_on() const { return entries_ != nullptr; }
  // The position of the entry that Record adds next.
  size_t next_entry() const { return entries_->size(); }

  void Start() { start_ = Clock::now(); }

  // Adds an entry for the time since Start, once `device` has done the work.
  absl::Status Record(const Origin& origin, std::string shapes, Place device) {
    if (device != Place()) SKIFF_RETURN_IF_ERROR(queue_->Wait());
    entries_->push_back(
        {origin.label, origin.location, std::move(shapes), Clock::now() - start_, device});
    return absl::OkStatus();
  }

  // Moves some time from the node that is running to an earlier entry, whose work was put off.
  void Credit(size_t entry, Clock::duration time) {
    (*entries_)[entry].time += time;
    start_ += time;
  }

 private:
  std::vector<OpTime>* entries_;
  DeviceQueue* queue_;
  Clock::time_point start_;
};

}  // namespace skiff

#endif  // SKIFF_CORE_RUNTIME_PROFILER_H_
