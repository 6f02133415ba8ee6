#ifndef SKIFF_COMPILE_STAGE_H_
#define SKIFF_COMPILE_STAGE_H_

namespace skiff {

// What a function goes through when it is loaded or built, in order.
enum class CompileStage {
  // The model's own ops are read into a graph.
  kImport,
  // Large ops, such as attention, are found in the small ones that spell them.
  kRecognise,
  // Ops without a kernel give way to their parts, and constants are folded.
  kLower,
  // Layouts and algorithms are chosen, and element-wise ops fused.
  kOptimise,
  // Each op gets its device, and each tensor that crosses between devices a copy.
  kPlace,
};

}  // namespace skiff

#endif  // SKIFF_COMPILE_STAGE_H_
