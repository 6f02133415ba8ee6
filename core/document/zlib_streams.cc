#include "core/document/zlib_streams.h"

#include <memory>
#include <utility>
#include <vector>

#define ZLIB_CONST
#include "zlib.h"

namespace skiff::document {
namespace {

using StreamEnder = std::unique_ptr<z_stream, int (*)(z_stream*)>;

constexpr int kZlibChunk = 1 << 16;

void Give(z_stream& stream, std::string_view bytes) {
  stream.next_in = reinterpret_cast<const Bytef*>(bytes.data());
  stream.avail_in = static_cast<uInt>(bytes.size());
}

}  // namespace

std::string Deflated(absl::FunctionRef<std::string_view()> next) {
  z_stream stream = {};
  // On a noisy scan, higher levels take longer than reading it does, and save little.
  constexpr int kLevel = 3;
  if (deflateInit(&stream, kLevel) != Z_OK) throw std::bad_alloc();
  const StreamEnder ender(&stream, deflateEnd);
  std::string packed;
  std::vector<Bytef> chunk(kZlibChunk);
  for (int flush = Z_NO_FLUSH; flush != Z_FINISH;) {
    Give(stream, next());
    if (stream.avail_in == 0) flush = Z_FINISH;
    do {
      stream.next_out = chunk.data();
      stream.avail_out = kZlibChunk;
      deflate(&stream, flush);
      packed.append(chunk.data(), stream.next_out);
    } while (stream.avail_out == 0);
  }
  return packed;
}

std::string Deflated(std::string_view bytes) {
  return Deflated([&] { return std::exchange(bytes, {}); });
}

bool Inflate(std::string_view bytes, absl::FunctionRef<void(std::string_view)> take) {
  z_stream stream = {};
  if (inflateInit(&stream) != Z_OK) throw std::bad_alloc();
  const StreamEnder ender(&stream, inflateEnd);
  Give(stream, bytes);
  std::vector<Bytef> chunk(kZlibChunk);
  for (;;) {
    stream.next_out = chunk.data();
    stream.avail_out = kZlibChunk;
    const int result = inflate(&stream, Z_BLOCK);
    take({reinterpret_cast<const char*>(chunk.data()), kZlibChunk - stream.avail_out});
    constexpr int kIsBetweenBlocks = 128;
    const bool lacks_checksum = (stream.data_type & kIsBetweenBlocks) != 0 && stream.avail_in < 4;
    if (result != Z_OK || lacks_checksum) return result == Z_STREAM_END || result == Z_OK;
  }
}

}  // namespace skiff::document
