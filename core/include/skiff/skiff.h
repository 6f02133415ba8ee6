// All of Skiff's C++ API.
#ifndef SKIFF_SKIFF_H_
#define SKIFF_SKIFF_H_

// IWYU pragma: begin_exports
#include "skiff/add_ops.h"
#include "skiff/call.h"
#include "skiff/combine.h"
#include "skiff/device_counts.h"
#include "skiff/document.h"
#include "skiff/error.h"
#include "skiff/format_of_name.h"
#include "skiff/graph_builder.h"
#include "skiff/image.h"
#include "skiff/inspect.h"
#include "skiff/model.h"
#include "skiff/ocr.h"
#include "skiff/op_info.h"
#include "skiff/operator.h"
#include "skiff/ops.h"
#include "skiff/resources.h"
#include "skiff/scope.h"
#include "skiff/task_of.h"
#include "skiff/tasks.h"
#include "skiff/tensor.h"
#include "skiff/version.h"
// IWYU pragma: end_exports

#endif  // SKIFF_SKIFF_H_
