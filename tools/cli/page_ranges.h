#ifndef SKIFF_TOOLS_CLI_PAGE_RANGES_H_
#define SKIFF_TOOLS_CLI_PAGE_RANGES_H_

#include <string>
#include <utility>
#include <vector>

namespace skiff::cli {

// The pages that --pages chooses, as in "1-3,7,10-".
class PageRanges {
 public:
  // Empty text chooses all. Throws UsageError.
  explicit PageRanges(const std::string& text);

  // In the order given, each once. A range stops at the last page, but one that starts past that
  // gives its first number, which is then reported as missing.
  std::vector<int> Among(int page_count) const;

 private:
  std::vector<std::pair<int, int>> ranges_;
};

}  // namespace skiff::cli

#endif  // SKIFF_TOOLS_CLI_PAGE_RANGES_H_
