#ifndef SKIFF_CORE_VISION_BUDGET_H_
#define SKIFF_CORE_VISION_BUDGET_H_

#include <condition_variable>
#include <cstdint>
#include <list>
#include <mutex>

#include "call_limits.h"
#include "skiff/model.h"

namespace skiff::vision {

// The working memory that all the calls of one pipeline share. A run waits its turn until there is
// room, and what idle models keep is given back before anyone waits. Thread-safe.
class Budget {
 public:
  // What one model holds: at most its largest run, for each run that has been under way at once.
  struct Account {
    Model model;
    int running = 0;
    int workspaces = 0;
    int64_t largest = 0;
  };

  // The right to one run. A run that needs more than the whole budget waits to be alone.
  class Lease {
   public:
    Lease(Budget& budget, Account& account, int64_t bytes, const CallLimits& limits);
    ~Lease();
    Lease(const Lease&) = delete;
    Lease& operator=(const Lease&) = delete;

   private:
    Budget& budget_;
    Account& account_;
  };

  explicit Budget(int64_t bytes) : bytes_(bytes) {}

  int64_t bytes() const { return bytes_; }
  // Not while there are leases. The account lasts as long as the budget.
  Account& Open(const Model& model) { return accounts_.emplace_back(model); }
  void ReleaseIdleMemory();

 private:
  // The caller of these three holds the lock.
  bool HasRoom(const Account& wanted, int64_t bytes) const;
  bool MakeRoom(const Account& wanted, int64_t bytes);
  static void ReleaseIdle(Account& account);

  const int64_t bytes_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::list<Account> accounts_;
  // In order of arrival, so that a large run is not kept waiting by a stream of small ones.
  std::list<const Lease*> waiting_;
};

}  // namespace skiff::vision

#endif  // SKIFF_CORE_VISION_BUDGET_H_
