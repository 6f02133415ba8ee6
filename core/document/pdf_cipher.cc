// The algorithms are those of ISO 32000-2, section 7.6.
#include "core/document/pdf_cipher.h"

#include <array>
#include <numeric>
#include <random>

#include "core/document/byte_order.h"
#include "core/document/names.h"
#include "mbedtls/aes.h"
#include "mbedtls/md5.h"
#include "mbedtls/sha256.h"
#include "mbedtls/sha512.h"

namespace skiff::document {
namespace {

constexpr size_t kAesBlock = 16;
constexpr std::string_view kPasswordPadding{
    "\x28\xBF\x4E\x5E\x4E\x75\x8A\x41\x64\x00\x4E\x56\xFF\xFA\x01\x08"
    "\x2E\x2E\x00\xB6\xD0\x68\x3E\x80\x2F\x0C\xA9\xFE\x64\x53\x69\x7A",
    32};

unsigned char* Unsigned(std::string& bytes) {
  return reinterpret_cast<unsigned char*>(bytes.data());
}

// In CBC mode. `bytes` are whole blocks.
std::string Aes(int mode, std::string key, std::string start, std::string bytes) {
  mbedtls_aes_context context;
  mbedtls_aes_init(&context);
  const auto set_key =
      mode == MBEDTLS_AES_ENCRYPT ? mbedtls_aes_setkey_enc : mbedtls_aes_setkey_dec;
  if (set_key(&context, Unsigned(key), 8 * key.size()) != 0)
    Fail(ErrorCode::kDataLoss, "the PDF is damaged: its key does not fit its cipher");
  mbedtls_aes_crypt_cbc(&context, mode, bytes.size(), Unsigned(start), Unsigned(bytes),
                        Unsigned(bytes));
  mbedtls_aes_free(&context);
  return bytes;
}

std::string SealedByAes(const std::string& key, std::string bytes) {
  const size_t padding = kAesBlock - bytes.size() % kAesBlock;
  bytes.append(padding, static_cast<char>(padding));
  std::random_device source;
  std::string start(kAesBlock, '\0');
  std::ranges::generate(start, [&] { return static_cast<char>(source()); });
  return start + Aes(MBEDTLS_AES_ENCRYPT, key, start, std::move(bytes));
}

std::string OpenedByAes(const std::string& key, std::string bytes) {
  bytes.resize(bytes.size() / kAesBlock * kAesBlock);
  if (bytes.size() <= kAesBlock) return "";
  bytes = Aes(MBEDTLS_AES_DECRYPT, key, bytes.substr(0, kAesBlock), bytes.substr(kAesBlock));
  if (const size_t padding = static_cast<uint8_t>(bytes.back()); padding <= kAesBlock)
    bytes.resize(bytes.size() - padding);
  return bytes;
}

// Mbed TLS has dropped RC4. Each round takes the key with the round's number mixed in.
std::string Rc4(const std::string& key, std::string bytes, int rounds = 1) {
  for (int round = 0; round < rounds; ++round) {
    std::array<uint8_t, 256> state;
    std::iota(state.begin(), state.end(), 0);
    uint8_t other = 0;
    for (size_t i = 0; i < state.size(); ++i)
      std::swap(state[i], state[other += state[i] + (key[i % key.size()] ^ round)]);
    other = 0;
    for (uint8_t i = 0; char& byte : bytes) {
      other += state[++i];
      std::swap(state[i], state[other]);
      byte = static_cast<char>(byte ^ state[static_cast<uint8_t>(state[i] + state[other])]);
    }
  }
  return bytes;
}

std::string Md5(std::string bytes) {
  std::string hash(16, '\0');
  mbedtls_md5(Unsigned(bytes), bytes.size(), Unsigned(hash));
  return hash;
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

// Revisions 3 and 4 hash a hash fifty times more.
std::string StretchedMd5(int64_t revision, const std::string& bytes, size_t size) {
  std::string hash = Md5(bytes).substr(0, size);
  for (int round = 0; revision >= 3 && round < 50; ++round) hash = Md5(hash).substr(0, size);
  return hash;
}

// Algorithm 2.B. `user` is empty but for the owner's password.
std::string HashOfPassword(int64_t revision, const std::string& password, const std::string& salt,
                           const std::string& user) {
  std::string hash = Sha2(256, password + salt + user);
  for (int round = 1; revision >= 6; ++round) {
    std::string repeated;
    for (int i = 0; i < 64; ++i) absl::StrAppend(&repeated, password, hash, user);
    std::string mixed = Aes(MBEDTLS_AES_ENCRYPT, hash.substr(0, kAesBlock),
                            hash.substr(kAesBlock, kAesBlock), repeated);
    const int choice = std::accumulate(Unsigned(mixed), Unsigned(mixed) + kAesBlock, 0) % 3;
    hash = Sha2(256 + 128 * choice, mixed);
    if (round >= 64 && static_cast<uint8_t>(mixed.back()) <= round - 32) break;
  }
  return hash.substr(0, 32);
}

}  // namespace

PdfCipher::PdfCipher(PdfValue settings, std::string identity, const std::string& password)
    : settings_(std::move(settings)), identity_(std::move(identity)) {
  // Old revisions ask for a byte to each character, though some programs give UTF-8.
  const std::u32string characters = CodePointsOf(password);
  for (const std::string& spelling :
       {password, std::string(characters.begin(), characters.end()), std::string()}) {
    key_ = revision_ < 5 ? KeyOfOldRevision(spelling) : KeyOfNewRevision(spelling.substr(0, 127));
    if (key_.empty()) continue;
    password_ = spelling;
    return;
  }
  // A file may hide only its attachments.
  if (Hides(settings_["/StmF"]) || Hides(settings_["/StrF"]))
    Fail(ErrorCode::kInvalidArgument, "the password is not the PDF's");
}

bool PdfCipher::Hides(const PdfValue& filter) const {
  const PdfValue& method = settings_["/CF"][filter.text]["/CFM"];
  return settings_["/V"].number() < 4 || !(method.is_null() || method.is("/None"));
}

std::string PdfCipher::Entry(const char* key, size_t size) const {
  std::string bytes = settings_[key].bytes();
  bytes.resize(size);
  return bytes;
}

std::string PdfCipher::KeyOfOldRevision(const std::string& password) const {
  const std::string padded = absl::StrCat(password, kPasswordPadding).substr(0, 32);
  const std::string owners_key = StretchedMd5(revision_, padded, 16);
  // Programs give the key's size in different places and units, and there are few to try.
  for (size_t size = 16; size >= 5; --size) {
    for (const std::string& user :
         {padded, Rc4(owners_key.substr(0, size), Entry("/O", 32), revision_ >= 3 ? 20 : 1)}) {
      if (std::string key = KeyOfUser(user, size); !key.empty()) return key;
    }
  }
  return "";
}

std::string PdfCipher::KeyOfUser(const std::string& padded, size_t size) const {
  const bool shows_metadata = revision_ >= 4 && settings_["/EncryptMetadata"].is("false");
  const std::string key =
      StretchedMd5(revision_,
                   absl::StrCat(padded, Entry("/O", 32), LowBytesOf(settings_["/P"].number(), 4),
                                identity_, shows_metadata ? "\xFF\xFF\xFF\xFF" : ""),
                   size);
  const std::string padding(kPasswordPadding);
  const std::string check =
      revision_ >= 3 ? Rc4(key, Md5(padding + identity_), 20) : Rc4(key, padding);
  return check.starts_with(Entry("/U", 16)) ? key : "";
}

std::string PdfCipher::KeyOfNewRevision(const std::string& password) const {
  for (const bool is_owner : {false, true}) {
    // It is a hash, the salt of that, and the salt of the key.
    const std::string check = Entry(is_owner ? "/O" : "/U", 48);
    const auto hash = [&](size_t salt) {
      return HashOfPassword(revision_, password, check.substr(salt, 8),
                            Entry("/U", is_owner ? 48 : 0));
    };
    if (!check.starts_with(hash(32))) continue;
    return Aes(MBEDTLS_AES_DECRYPT, hash(40), std::string(kAesBlock, '\0'),
               Entry(is_owner ? "/OE" : "/UE", 32));
  }
  return "";
}

bool PdfCipher::IsCoveredBy(const PdfCipher* other) const {
  // The other bits are reserved.
  constexpr int64_t kPermissions = 0xF3C;
  const int64_t allowed = other != nullptr ? other->settings_["/P"].number() : kPermissions;
  if ((allowed & ~settings_["/P"].number() & kPermissions) != 0) return false;
  return password_.empty() ||
         (other != nullptr && other->password_ == password_ && other->key_.size() >= key_.size());
}

void PdfCipher::Decrypt(PdfValue& object, int64_t number, int64_t generation) const {
  Convert(object, LowBytesOf(number, 3) + LowBytesOf(generation, 2), Way::kDecrypt);
}

void PdfCipher::Encrypt(PdfValue& object, int64_t number) const {
  Convert(object, LowBytesOf(number, 3) + LowBytesOf(0, 2), Way::kEncrypt);
}

void PdfCipher::Convert(PdfValue& value, const std::string& salt, Way way) const {
  if (value.is_string())
    value = PdfValue::String(Converted(value.bytes(), settings_["/StrF"], salt, way));
  for (PdfValue& member : value.members) Convert(member, salt, way);
  if (!value.stream ||
      (value["/Type"].is("/Metadata") && settings_["/EncryptMetadata"].is("false")))
    return;
  const bool is_apart = value["/Type"].is("/EmbeddedFile") && !settings_["/EFF"].is_null();
  const PdfValue& filter = value["/Filter"].first().is("/Crypt")
                               ? value["/DecodeParms"].first()["/Name"]
                               : settings_[is_apart ? "/EFF" : "/StmF"];
  value.stream = Converted(*std::move(value.stream), filter, salt, way);
}

std::string PdfCipher::Converted(std::string bytes, const PdfValue& filter, const std::string& salt,
                                 Way way) const {
  // Since revision 5, an object's number has no part in its key, so it can move as it is.
  if (!Hides(filter) || (key_.empty() && revision_ >= 5)) return bytes;
  if (key_.empty()) Fail(ErrorCode::kInvalidArgument, "the PDF's attachments need a password");
  const bool is_rc4 =
      settings_["/V"].number() < 4 || settings_["/CF"][filter.text]["/CFM"].is("/V2");
  const std::string key =
      revision_ >= 5 ? key_ : Md5(key_ + salt + (is_rc4 ? "" : "sAlT")).substr(0, key_.size() + 5);
  if (is_rc4) return Rc4(key, std::move(bytes));
  return (way == Way::kEncrypt ? SealedByAes : OpenedByAes)(key, std::move(bytes));
}

}  // namespace skiff::document
