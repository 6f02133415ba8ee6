#include "tools/cli/hub/file_hash.h"

#include <memory>
#include <string>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "core/base/file.h"
#include "mbedtls/md.h"

namespace skiff::cli {

bool Matches(const std::filesystem::path& path, const HubFile& wanted,
             absl::FunctionRef<void(std::string_view)> copy) {
  const absl::StatusOr<os::InputFile> file = os::InputFile::Open(path);
  if (!file.ok() || file->size() != wanted.size) return false;

  const bool is_of_git = IsCommit(wanted.hash);
  mbedtls_md_context_t context;
  mbedtls_md_init(&context);
  const std::unique_ptr<mbedtls_md_context_t, void (*)(mbedtls_md_context_t*)> hash(
      &context, mbedtls_md_free);
  if (mbedtls_md_setup(hash.get(),
                       mbedtls_md_info_from_type(is_of_git ? MBEDTLS_MD_SHA1 : MBEDTLS_MD_SHA256),
                       0) != 0)
    throw std::bad_alloc();
  mbedtls_md_starts(hash.get());
  const auto add = [&](std::string_view bytes) {
    mbedtls_md_update(hash.get(), reinterpret_cast<const unsigned char*>(bytes.data()),
                      bytes.size());
  };
  if (is_of_git) add(absl::StrCat("blob ", wanted.size) + '\0');

  constexpr int64_t kChunk = 1 << 20;
  std::string bytes;
  for (int64_t offset = 0; offset < wanted.size; offset += kChunk) {
    bytes.resize(std::min(kChunk, wanted.size - offset));
    if (!file->Read(offset, std::ssize(bytes), bytes.data()).ok()) return false;
    add(bytes);
    copy(bytes);
  }
  bytes.resize(wanted.hash.size() / 2);
  mbedtls_md_finish(hash.get(), reinterpret_cast<unsigned char*>(bytes.data()));
  return absl::BytesToHexString(bytes) == wanted.hash;
}

}  // namespace skiff::cli
