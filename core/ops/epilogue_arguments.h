// The arguments of every op whose schema has `epilogue_channels`. Such an op gives
// tail(ramp(result * gain + bias + residual)), where `result` is what it computes itself.
#ifndef SKIFF_CORE_OPS_EPILOGUE_ARGUMENTS_H_
#define SKIFF_CORE_OPS_EPILOGUE_ARGUMENTS_H_

#include <string_view>

namespace skiff::epilogue {

// Optional inputs. The gain and the bias have an element for each channel.
inline constexpr std::string_view kGain = "gain";
inline constexpr std::string_view kBias = "bias";
inline constexpr std::string_view kResidual = "residual";

// Attributes, which hold an encoded Epilogue.
inline constexpr std::string_view kRamp = "ramp";
inline constexpr std::string_view kTail = "tail";
inline constexpr std::string_view kTailAttrs = "tail_attrs";

}  // namespace skiff::epilogue

#endif  // SKIFF_CORE_OPS_EPILOGUE_ARGUMENTS_H_
