#include "core/document/output/pdf_cipher.h"

#include <numeric>
#include <random>

#include "mbedtls/aes.h"
#include "mbedtls/sha256.h"
#include "mbedtls/sha512.h"

namespace skiff::document {
namespace {

constexpr size_t kAesBlock = 16;

unsigned char* Unsigned(std::string& bytes) {
  return reinterpret_cast<unsigned char*>(bytes.data());
}

std::string RandomBytes(size_t count) {
  std::random_device source;
  std::string bytes(count, '\0');
  std::ranges::generate(bytes, [&] { return static_cast<char>(source()); });
  return bytes;
}

// In CBC mode. `bytes` are whole blocks.
std::string Aes(std::string key, std::string start, std::string bytes) {
  mbedtls_aes_context context;
  mbedtls_aes_init(&context);
  mbedtls_aes_setkey_enc(&context, Unsigned(key), 8 * key.size());
  mbedtls_aes_crypt_cbc(&context, MBEDTLS_AES_ENCRYPT, bytes.size(), Unsigned(start),
                        Unsigned(bytes), Unsigned(bytes));
  mbedtls_aes_free(&context);
  return bytes;
}

std::string Sha2(int bits, std::string bytes) {
  std::string hash(64, '\0');
  if (bits == 256) {
    mbedtls_sha256(Unsigned(bytes), bytes.size(), Unsigned(hash), /*is224=*/0);
  } else {
    mbedtls_sha512(Unsigned(bytes), bytes.size(), Unsigned(hash), /*is384=*/bits == 384 ? 1 : 0);
  }
  return hash.substr(0, bits / 8);
}

// Algorithm 2.B of ISO 32000-2. `user` is empty but for the owner's password.
std::string HashOfPassword(const std::string& password, const std::string& salt,
                           const std::string& user) {
  std::string hash = Sha2(256, password + salt + user);
  for (int round = 1;; ++round) {
    std::string repeated;
    for (int i = 0; i < 64; ++i) absl::StrAppend(&repeated, password, hash, user);
    std::string mixed = Aes(hash.substr(0, kAesBlock), hash.substr(kAesBlock, kAesBlock), repeated);
    const int choice = std::accumulate(Unsigned(mixed), Unsigned(mixed) + kAesBlock, 0) % 3;
    hash = Sha2(256 + 128 * choice, mixed);
    if (round >= 64 && static_cast<uint8_t>(mixed.back()) <= round - 32) return hash.substr(0, 32);
  }
}

}  // namespace

PdfCipher::PdfCipher(const PdfLock& lock) : key_(RandomBytes(32)) {
  const std::string zeros(kAesBlock, '\0');
  const auto add = [&](std::string_view name, std::string_view bytes) {
    absl::StrAppend(&entries_, name, PdfValue::String(bytes).text);
  };
  // Adds what checks a password, and the key as that password wraps it. Returns the first.
  const auto admit = [&](const std::string& name, const std::string& password,
                         const std::string& user) {
    const std::string check_salt = RandomBytes(8);
    const std::string key_salt = RandomBytes(8);
    std::string check = HashOfPassword(password, check_salt, user) + check_salt + key_salt;
    add(name, check);
    add(name + "E", Aes(HashOfPassword(password, key_salt, user), zeros, key_));
    return check;
  };
  entries_ = absl::StrCat(
      "/Encrypt<</Filter/Standard/V 5/R 6/Length 256/StmF/StdCF/StrF/StdCF"
      "/CF<</StdCF<</CFM/AESV3/AuthEvent/DocOpen/Length 32>>>>/P ",
      static_cast<int32_t>(lock.permissions));
  constexpr size_t kLongestPassword = 127;
  admit("/O", RandomBytes(32), admit("/U", lock.password.substr(0, kLongestPassword), ""));
  std::string permissions;
  for (int shift = 0; shift < 32; shift += 8)
    permissions += static_cast<char>(lock.permissions >> shift);
  add("/Perms", Aes(key_, zeros, permissions + "\xFF\xFF\xFF\xFFTadb" + RandomBytes(4)));
  const std::string identity = RandomBytes(16);
  add(">>/ID[", identity);
  add("", identity);
  entries_ += ']';
}

std::string PdfCipher::Encrypted(std::string_view body) const {
  PdfParser parser(body);
  PdfValue value = parser.Value();
  SealStrings(value);
  if (const std::optional<std::string_view> rest = parser.StreamAndRest()) {
    value.stream = Sealed(std::string(rest->substr(0, value["/Length"].number())));
    value.Set("/Length", {});
  }
  return value.Written();
}

std::string PdfCipher::Sealed(std::string bytes) const {
  const size_t padding = kAesBlock - bytes.size() % kAesBlock;
  bytes.append(padding, static_cast<char>(padding));
  const std::string start = RandomBytes(kAesBlock);
  return start + Aes(key_, start, std::move(bytes));
}

void PdfCipher::SealStrings(PdfValue& value) const {
  if (value.is_string()) value = PdfValue::String(Sealed(value.bytes()));
  for (PdfValue& member : value.members) SealStrings(member);
}

}  // namespace skiff::document
