/* The boundary between Skiff and a library of ops. It is plain C, and a library needs nothing else
 * of Skiff's: it exports SkiffGetPlugin, and links to nothing.
 *
 * A library that was built against any release works with every later one. Each struct starts with
 * its size, and only ever grows at its end. Memory is freed by the side that allocated it.
 *
 * In C++, skiff_add_op_library writes this part for you: see docs/adding-an-op.md. */
#ifndef SKIFF_PLUGIN_H_
#define SKIFF_PLUGIN_H_

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Skiff refuses a library with a later version than its own. */
#define SKIFF_PLUGIN_VERSION 1

enum SkiffDataType {
  SKIFF_BOOL = 0, /* One byte, which is 0 or 1. */
  SKIFF_INT8 = 1,
  SKIFF_UINT8 = 2,
  SKIFF_INT16 = 3,
  SKIFF_INT32 = 4,
  SKIFF_INT64 = 5,
  SKIFF_FLOAT16 = 6,
  SKIFF_BFLOAT16 = 7,
  SKIFF_FLOAT32 = 8,
  SKIFF_FLOAT64 = 9
};

enum SkiffFailure {
  SKIFF_INVALID_ARGUMENT = 1,
  SKIFF_UNIMPLEMENTED = 2,
  SKIFF_RESOURCE_EXHAUSTED = 3,
  SKIFF_INTERNAL = 4
};

typedef struct SkiffTensor {
  size_t struct_size;
  int32_t dtype; /* A SkiffDataType. */
  int32_t rank;
  const int64_t* shape;
  int64_t size; /* The number of elements. */
  /* Row-major, and never to be written if it is an input's. What a function can read depends on the
   * input's `use` in the schema:
   *   VALUES       a kernel can, on its own device
   *   HOST_VALUES  any function can, on the host
   *   SHAPE, RANK  none can, and this is null
   * If the schema says `in_place`, the first output may be that input's memory. */
  void* data;
} SkiffTensor;

/* An attribute is `count` values: none if it is absent, and one unless its type is a list. It has
 * passed the schema's checks. Arrays that its type does not have are null. */
typedef struct SkiffAttr {
  size_t struct_size;
  size_t count;
  /* Booleans, integers, dtypes, scalars that are whole, and an enum's position in `allowed`. */
  const int64_t* integers;
  /* Numbers of any type. */
  const double* reals;
  /* Strings, and an enum's name. Each ends in a zero. */
  const char* const* texts;
} SkiffAttr;

typedef void (*SkiffTask)(void* closure, int64_t begin, int64_t end);

/* One call of one of an op's functions. It, and all that it gives out, last until that returns.
 * Inputs, attributes and outputs go by their positions in the schema. */
typedef struct SkiffCall SkiffCall;
struct SkiffCall {
  size_t struct_size;

  /* Member `member` of an operand, which is 0 unless it is a list. Null past the last member, and
   * so for an optional input that is absent. */
  const SkiffTensor* (*input)(SkiffCall* call, size_t input, size_t member);
  const SkiffTensor* (*output)(SkiffCall* call, size_t output, size_t member);
  const SkiffAttr* (*attr)(SkiffCall* call, size_t attr);

  /* Makes the call fail, once the function returns. `failure` is a SkiffFailure, and `message` is
   * copied. The first failure is the one reported. Any thread may call this, and the three above.
   */
  void (*fail)(SkiffCall* call, int32_t failure, const char* message);

  /* The next two return zero or null if they fail, and then the call has failed. */

  /* For `infer_shapes`: gives an output its shape. If the schema says `data_dependent_shape`, the
   * CPU kernel does so instead, and this also gives the output its memory. */
  int (*set_shape)(SkiffCall* call, const SkiffTensor* output, int32_t rank, const int64_t* shape);

  /* For kernels: uninitialised memory on their device, which counts against the run's limit. On a
   * GPU it serves the work that is queued before the kernel returns. */
  void* (*scratch)(SkiffCall* call, size_t bytes);

  /* Covers [0, count) with calls of `task`: on Skiff's threads, if this is a CPU kernel and the
   * work is worth it. `cost_per_item` is a rough count of cycles. A task may not ask for memory. */
  void (*parallel_for)(SkiffCall* call, int64_t count, int64_t cost_per_item, SkiffTask task,
                       void* closure);

  /* For a CUDA kernel: the cudaStream_t to queue its work on, and its device, which is current. */
  void* cuda_stream;
  int32_t cuda_device;
};

/* Any number of threads may be in it at once. */
typedef void (*SkiffFunction)(SkiffCall* call);

typedef struct SkiffOp {
  size_t struct_size;
  /* The text of its OpDef, with its dtypes, traits, spellings and gradient. */
  const char* schema;

  /* These are for a `kernel` body, and are otherwise null. */

  /* Checks all that the kernels rely on, and sets the outputs' shapes. It may be null if the schema
   * gives each output a `shape`, or says `data_dependent_shape`. */
  SkiffFunction infer_shapes;
  /* The outputs have their shapes and their memory. If all are empty, no kernel is called. */
  SkiffFunction cpu;
  /* Used only if the schema's kernel has `cuda {}`. If it is null, the op runs on the CPU. */
  SkiffFunction cuda;
} SkiffOp;

typedef struct SkiffPlugin {
  size_t struct_size;
  uint32_t version; /* SKIFF_PLUGIN_VERSION */
  /* The family of its ops. */
  const char* name;
  size_t op_count;
  const SkiffOp* const* ops;
} SkiffPlugin;

/* What the library exports. The result must never change. A library is never unloaded once its ops
 * are registered. */
#if defined(_WIN32)
__declspec(dllexport)
#else
__attribute__((visibility("default")))
#endif
const SkiffPlugin* SkiffGetPlugin(void);

#ifdef __cplusplus
}
#endif

#endif  // SKIFF_PLUGIN_H_
