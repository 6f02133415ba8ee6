#include "tools/cli/page_ranges.h"

#include <algorithm>
#include <climits>
#include <set>

#include "absl/strings/numbers.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "core/base/text.h"
#include "tools/cli/commands.h"

namespace skiff::cli {

PageRanges::PageRanges(const std::string& text) {
  const std::string plain = text.empty() ? "1-" : absl::StrReplaceAll(text, {{"–", "-"}});
  for (const std::string_view range : absl::StrSplit(plain, ',')) {
    const std::vector<std::string_view> ends = absl::StrSplit(range, '-');
    int first = 0;
    int last = INT_MAX;
    if (ends.size() > 2 || !absl::SimpleAtoi(ends[0], &first) ||
        (!ends.back().empty() && !absl::SimpleAtoi(ends.back(), &last)) || first < 1 ||
        last < first) {
      throw UsageError("--pages: " + Quoted(range) +
                       " is no page or range of pages; write them as 1-3,7,10-");
    }
    ranges_.emplace_back(first, last);
  }
}

std::vector<int> PageRanges::Among(int page_count) const {
  std::vector<int> pages;
  std::set<int> taken;
  for (const auto& [first, last] : ranges_) {
    for (int64_t page = first; page <= std::max(std::min(last, page_count), first); ++page) {
      if (taken.insert(static_cast<int>(page)).second) pages.push_back(static_cast<int>(page));
    }
  }
  return pages;
}

}  // namespace skiff::cli
