#include "budget.h"

#include <algorithm>
#include <chrono>

#include "absl/cleanup/cleanup.h"

namespace skiff::vision {

Budget::Lease::Lease(Budget& budget, Account& account, int64_t bytes, const CallLimits& limits)
    : budget_(budget), account_(account) {
  constexpr std::chrono::milliseconds kBetweenChecks(10);
  std::unique_lock lock(budget.mutex_);
  const auto ticket = budget.waiting_.insert(budget.waiting_.end(), this);
  const absl::Cleanup leave_queue = [&] {
    budget.waiting_.erase(ticket);
    budget.changed_.notify_all();
  };
  for (limits.CheckTime(); budget.waiting_.front() != this || !budget.MakeRoom(account, bytes);
       limits.CheckTime()) {
    budget.changed_.wait_for(lock, kBetweenChecks);
  }
  account.workspaces = std::max(account.workspaces, ++account.running);
  account.largest = std::max(account.largest, bytes);
}

Budget::Lease::~Lease() {
  const std::scoped_lock lock(budget_.mutex_);
  --account_.running;
  budget_.changed_.notify_all();
}

void Budget::ReleaseIdleMemory() {
  const std::scoped_lock lock(mutex_);
  for (Account& account : accounts_) ReleaseIdle(account);
}

bool Budget::HasRoom(const Account& wanted, int64_t bytes) const {
  int64_t held = std::max(wanted.workspaces, wanted.running + 1) * std::max(wanted.largest, bytes);
  for (const Account& other : accounts_)
    held += &other == &wanted ? 0 : other.workspaces * other.largest;
  return held <= bytes_;
}

bool Budget::MakeRoom(const Account& wanted, int64_t bytes) {
  // The model's own idle memory goes last, since this run could use it.
  for (const bool is_own : {false, true}) {
    for (Account& account : accounts_) {
      if ((&account == &wanted) == is_own && !HasRoom(wanted, bytes)) ReleaseIdle(account);
    }
  }
  return HasRoom(wanted, bytes) ||
         std::ranges::all_of(accounts_, [](const Account& one) { return one.running == 0; });
}

void Budget::ReleaseIdle(Account& account) {
  account.model.ReleaseIdleMemory();
  account.workspaces = account.running;
  if (account.running == 0) account.largest = 0;
}

}  // namespace skiff::vision
