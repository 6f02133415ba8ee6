/* A plug-in in plain C, written against version 1 of the interface and nothing else. */
#include "skiff/plugin.h"

static const char kRepeatSchema[] =
    "type: 'repeat_rows'\n"
    "summary: 'Stacks copies of a vector.'\n"
    "def {\n"
    "  inputs { name: 'x' dtype: 'FLOAT32' rank: 1 }\n"
    "  outputs { name: 'out' dtype: 'FLOAT32' rank: 2 }\n"
    "  attrs { name: 'times' type: INT default { i: 2 } min: 0 }\n"
    "}\n"
    "kernel {}\n"
    "gradient { nodes: 'x_grad = sum(out_grad, axis = [0])' }\n";

static const char kTwiceSchema[] =
#ifdef FAULT_HALF_TAKEN
    "type: 'relu'\n"
#else
    "type: 'twice'\n"
#endif
    "summary: 'Doubles.'\n"
    "type_var { name: 'T' }\n"
    "def { inputs { name: 'x' dtype: 'T' } outputs { name: 'out' dtype: 'T' } }\n"
    "elementwise { expr: 'x + x' }\n";

static void RepeatShape(SkiffCall* call) {
  int64_t shape[2];
  shape[0] = call->attr(call, 0)->integers[0];
  shape[1] = call->input(call, 0, 0)->size;
  if (shape[1] == 0) {
    call->fail(call, SKIFF_INVALID_ARGUMENT, "there is nothing to repeat");
    return;
  }
  call->set_shape(call, call->output(call, 0, 0), 2, shape);
}

static void RepeatRange(void* closure, int64_t begin, int64_t end) {
  SkiffCall* call = closure;
  const SkiffTensor* x = call->input(call, 0, 0);
  float* out = call->output(call, 0, 0)->data;
  for (int64_t i = begin; i < end; ++i) out[i] = ((const float*)x->data)[i % x->size];
}

static void RepeatCpu(SkiffCall* call) {
  call->parallel_for(call, call->output(call, 0, 0)->size, 10, RepeatRange, call);
}

static SkiffOp repeat = {sizeof(SkiffOp), kRepeatSchema, RepeatShape, RepeatCpu, NULL};
static const SkiffOp kTwice = {sizeof(SkiffOp), kTwiceSchema, NULL, NULL, NULL};
static const SkiffOp* const kOps[] = {&repeat, &kTwice};
static SkiffPlugin plugin = {sizeof(SkiffPlugin), SKIFF_PLUGIN_VERSION, "plain", 2, kOps};

#ifdef FAULT_NO_ENTRY
#define SkiffGetPlugin SomethingElse
#endif

const SkiffPlugin* SkiffGetPlugin(void) {
#if defined(FAULT_NEWER)
  plugin.version = 1000;
#elif defined(FAULT_NO_KERNEL)
  repeat.cpu = NULL;
#endif
  return &plugin;
}
