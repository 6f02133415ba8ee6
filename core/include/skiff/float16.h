#ifndef SKIFF_FLOAT16_H_
#define SKIFF_FLOAT16_H_

#include <bit>
#include <cstdint>

namespace skiff {

// An IEEE 754 half-precision number, for storage. Conversion rounds to nearest, ties to even.
class Float16 {
 public:
  Float16() = default;

  constexpr explicit Float16(float value) : bits_(0) {
    const auto word = std::bit_cast<uint32_t>(value);
    const uint32_t magnitude = word & 0x7FFFFFFF;
    uint32_t half = 0;
    if (magnitude >= 0x47800000) {  // Too large, infinite, or NaN.
      half = magnitude > 0x7F800000 ? 0x7E00 : 0x7C00;
    } else if (magnitude < 0x38800000) {  // Subnormal: adding 0.5 shifts and rounds in one step.
      half = std::bit_cast<uint32_t>(std::bit_cast<float>(magnitude) + 0.5F) - 0x3F000000;
    } else {
      half = (magnitude - kExponentShift + 0xFFF + ((magnitude >> 13) & 1)) >> 13;
    }
    bits_ = static_cast<uint16_t>(((word >> 16) & 0x8000) | half);
  }

  constexpr explicit operator float() const {
    const uint32_t magnitude = bits_ & 0x7FFF;
    uint32_t word = (magnitude << 13) + kExponentShift;
    if (magnitude >= 0x7C00) word += kExponentShift;
    if (magnitude < 0x400) word = std::bit_cast<uint32_t>(static_cast<float>(magnitude) * 0x1p-24F);
    return std::bit_cast<float>(word | (uint32_t{bits_} & 0x8000) << 16);
  }

 private:
  // The difference between the two formats' exponent biases, in a float's exponent field.
  static constexpr uint32_t kExponentShift = (127 - 15) << 23;

  uint16_t bits_;
};

// The upper half of a float, for storage. Conversion rounds to nearest, ties to even.
class Bfloat16 {
 public:
  Bfloat16() = default;

  constexpr explicit Bfloat16(float value) : bits_(0x7FC0) {
    const auto word = std::bit_cast<uint32_t>(value);
    const bool is_nan = (word & 0x7FFFFFFF) > 0x7F800000;
    if (!is_nan) bits_ = static_cast<uint16_t>((word + 0x7FFF + ((word >> 16) & 1)) >> 16);
  }

  constexpr explicit operator float() const { return std::bit_cast<float>(uint32_t{bits_} << 16); }

 private:
  uint16_t bits_;
};

}  // namespace skiff

#endif  // SKIFF_FLOAT16_H_
