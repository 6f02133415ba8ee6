// How much a file may hold: far more than real models need. docs/files.md states these limits,
// with those that hold for every tensor (kMaxRank, kMaxElements and kMaxLodLevels).
#ifndef SKIFF_CORE_FORMATS_COMMON_LIMITS_H_
#define SKIFF_CORE_FORMATS_COMMON_LIMITS_H_

#include <cstdint>
#include <string_view>

#include "core/base/status.h"

namespace skiff {

inline constexpr int64_t kMaxProgramBytes = int64_t{1} << 30;
// Protobuf's own limit. A larger model keeps its weights in other files.
inline constexpr int64_t kMaxOnnxBytes = (int64_t{1} << 31) - 1;
inline constexpr int64_t kMaxPropertiesBytes = int64_t{8} << 20;
inline constexpr int64_t kMaxNpyHeaderBytes = int64_t{1} << 16;
inline constexpr int64_t kMaxNameBytes = 4096;

// Programs under one prefix.
inline constexpr int64_t kMaxFunctions = 256;

// In one program.
inline constexpr int64_t kMaxOps = int64_t{1} << 20;
inline constexpr int64_t kMaxBlocks = int64_t{1} << 16;

// The tensors in one operand, and the inputs or the outputs of a program.
inline constexpr int64_t kMaxListLength = int64_t{1} << 16;

// How deep loops and branches may nest, and JSON, which takes six levels for each of them.
inline constexpr int kMaxBlockDepth = 32;
inline constexpr int kMaxJsonDepth = 256;

// These keep the memory for a program in proportion to its file.
//
// On average, the least that a .pdmodel spends on a variable, an op, an operand or an attribute.
inline constexpr int64_t kMinBytesPerPart = 8;
// The same for each message of an ONNX file.
inline constexpr int64_t kMinBytesPerOnnxPart = 4;
// ONNX weights may share their bytes. Together they may take so many times the size of their files.
inline constexpr int64_t kMaxWeightSharing = 16;
// PIR names a whole list of tensors with one number. Spelled out, all operands together may take
// so many times the size of the file.
inline constexpr int64_t kMaxOperandExpansion = 16;

// `what` is a plural, such as "ops".
inline absl::Status CheckLimit(int64_t count, int64_t limit, std::string_view what) {
  if (count <= limit) return absl::OkStatus();
  return DataLoss("it has ", count, " ", what, ", and the limit is ", limit);
}

}  // namespace skiff

#endif  // SKIFF_CORE_FORMATS_COMMON_LIMITS_H_
