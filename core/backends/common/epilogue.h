#ifndef SKIFF_CORE_BACKENDS_COMMON_EPILOGUE_H_
#define SKIFF_CORE_BACKENDS_COMMON_EPILOGUE_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "core/backends/common/ramp.h"
#include "core/ops/op_call.h"

namespace skiff {

// The element-wise ops that have been fused into the end of a product or a convolution. The op
// gives tail(ramp(result * gain + bias + residual)); those three are its inputs.
struct Epilogue {
  // An epilogue as a node holds it, in the attributes of these names.
  struct Attributes {
    // The ramp's numbers, in order. Only a gated one has its shift, and the identity has none.
    Floats ramp;
    std::string tail;
    Floats tail_attrs;
  };

  // Fails if the attributes are not the encoding of any epilogue.
  static absl::StatusOr<Epilogue> Decode(FloatList ramp, std::string_view tail,
                                         FloatList tail_attrs);
  // Decodes those in the arguments of a kernel.
  template <class Args>
  static absl::StatusOr<Epilogue> Of(const Args& args) {
    return Decode(args.ramp, args.tail, args.tail_attrs);
  }
  Attributes Encode() const;

  // Whether `op` may be the tail: it is built in, element-wise, and has one input.
  static bool CanEndWith(const OpSpec& op);

  bool IsIdentity() const { return ramp.IsIdentity() && tail == nullptr; }

  // Never a constant.
  Ramp ramp;
  // Null if there is none.
  const OpSpec* tail = nullptr;
  // The FormulaValue of each of the tail's attributes.
  Floats tail_attrs;
};

}  // namespace skiff

#endif  // SKIFF_CORE_BACKENDS_COMMON_EPILOGUE_H_
