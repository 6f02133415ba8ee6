#ifndef SKIFF_CORE_FORMATS_PADDLE_EXPORT_EXPORTER_H_
#define SKIFF_CORE_FORMATS_PADDLE_EXPORT_EXPORTER_H_

#include "core/formats/common/constant_folder.h"
#include "core/formats/paddle/export/weight_table.h"
#include "core/formats/paddle/export/written_program.h"
#include "core/graph/graph.h"

namespace skiff {

// Turns a graph that is not yet lowered into the ops of one format, and adds its weights to
// `weights`. Fails with kUnimplemented, listing every op that the format cannot express.
absl::StatusOr<WrittenProgram> Export(Graph graph, Format format, WeightTable& weights,
                                      ConstantFolder fold);

}  // namespace skiff

#endif  // SKIFF_CORE_FORMATS_PADDLE_EXPORT_EXPORTER_H_
