#ifndef SKIFF_CORE_DEVICE_TEAM_H_
#define SKIFF_CORE_DEVICE_TEAM_H_

#include <atomic>
#include <cstdint>
#include <vector>

#include "absl/functional/function_ref.h"
#include "core/device/loop.h"
#include "core/device/thread_pool.h"

namespace skiff {

// Threads of a pool that each do work of their own, and help with each other's loops when they have
// none. A loop that a member starts, however deep in its work, goes to the team and not the pool.
class Team {
 public:
  Team(ThreadPool& pool, int size) : pool_(pool), members_(size) {}

  // Calls `work` on this thread and on each worker that is idle, each with a number below the size.
  // A call may come late, again, or not at all, so each must go on until all the work is done.
  void Run(absl::FunctionRef<void(int member)> work);

  // For a member: helps the others until `done()`. Whoever makes that true must call Announce.
  void HelpUntil(int member, absl::FunctionRef<bool()> done);
  void Announce();

  // Returns false unless this thread is in a team.
  static bool OfferToTeammates(Loop& loop);

 private:
  struct Member : Seat {
    Team* team = nullptr;
    std::atomic<bool> is_idle = false;
  };

  static thread_local Member* current_;

  ThreadPool& pool_;
  std::vector<Member> members_;
  // Counts announcements. Idle members sleep on it.
  alignas(kCacheLine) std::atomic<uint32_t> news_ = 0;
};

}  // namespace skiff

#endif  // SKIFF_CORE_DEVICE_TEAM_H_
