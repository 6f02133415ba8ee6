// What Hugging Face's hub says of a model. Nothing that it says is used until it has been checked.
#ifndef SKIFF_TOOLS_CLI_HUB_HUB_H_
#define SKIFF_TOOLS_CLI_HUB_HUB_H_

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace skiff::cli {

struct HubFile {
  // Relative, with forward slashes. IsSafePath holds.
  std::string path;
  int64_t size;
  // In hexadecimal: SHA-256 of the contents, or for a small file Git's SHA-1.
  std::string hash;
};

// OWNER/MODEL, or an old name with no owner.
bool IsModelName(std::string_view name);
// Whether the path stays within a folder, and names a plain file there on every system.
bool IsSafePath(std::string_view path);
bool IsCommit(std::string_view text);

// One model at HF_ENDPOINT. Its calls try again after a fault that may pass.
class HubModel {
 public:
  HubModel(std::string name, std::string token);

  const std::string& endpoint() const { return endpoint_; }

  std::string CommitOf(const std::string& revision) const;
  std::vector<HubFile> FilesAt(const std::string& commit) const;
  // Gives `receive` the file's bytes from `offset` on, and no more than it should have.
  void Fetch(const std::string& commit, const HubFile& file, int64_t offset,
             const std::function<void(std::string_view)>& receive) const;

 private:
  // Returns the answer, and sets `link` to its Link header.
  std::string Ask(const std::string& question, std::string& link) const;

  std::string name_;
  std::string token_;
  std::string endpoint_;
};

}  // namespace skiff::cli

#endif  // SKIFF_TOOLS_CLI_HUB_HUB_H_
