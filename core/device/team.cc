#include "core/device/team.h"

#include <utility>

#include "absl/cleanup/cleanup.h"

namespace skiff {

thread_local Team::Member* Team::current_ = nullptr;

void Team::Run(absl::FunctionRef<void(int member)> work) {
  const int size = static_cast<int>(members_.size());
  pool_.Run(size, size, [&](int64_t /*index*/, int member) {
    members_[member].team = this;
    const absl::Cleanup leave = [outer = std::exchange(current_, &members_[member])] {
      current_ = outer;
    };
    work(member);
  });
}

void Team::HelpUntil(int member, absl::FunctionRef<bool()> done) {
  Member& self = members_[member];
  self.is_idle = true;
  for (uint32_t seen = news_; !done(); seen = news_) {
    if (!self.TryServe() && !SpinUntil([&] { return news_ != seen; })) news_.wait(seen);
  }
  self.is_idle = false;
}

void Team::Announce() {
  ++news_;
  news_.notify_all();
}

bool Team::OfferToTeammates(Loop& loop) {
  Member* const self = current_;
  if (self == nullptr) return false;
  // A member that is busy now may be free before the loop ends.
  for (const bool idle : {true, false}) {
    for (Member& other : self->team->members_) {
      if (loop.wants_help() && &other != self && other.is_idle == idle && other.TryReserve()) {
        loop.Offer(other);
      }
    }
  }
  self->team->Announce();
  return true;
}

}  // namespace skiff
