# The rooms of the core, and what each may include. tools/cmake/check_rooms.cmake holds every source
# of core/ and generated/ to this table, as a step of the build.
#
# room(NAME HOLDS pattern... USES room...). A file is in the first room that has a pattern for the
# start of its path. Files of one room may include each other, except that a NAME which ends in `*`
# is one room for each text that the pattern's group matches. A room uses only rooms above it.

# Public headers of plain values, which bring no class of the API with them.
room(plain           HOLDS "core/include/skiff/(data_type|export|float16|lod|place|property)\\.h"
                           "core/include/skiff/(compile_stage|device_counts|resources|scalar|vocabulary)\\.h"
                           "generated/include/skiff/(enums/|combine_options|pixel_format|records)")
room(public          HOLDS core/include/ generated/include/
                     USES  plain)

# All that a pipeline may use beside the public API.
room(files           HOLDS "core/base/file(_system)?\\.h")
room(loader          HOLDS "core/base/load_beside\\.h")
room(threads         HOLDS "core/device/share_work\\.h")
room(pixels          HOLDS "core/base/(host_device|pixel_sampling)\\.h")
room(internal_ops    HOLDS "core/api/(class_count|internal_op)\\.h"
                     USES  public)
room(base            HOLDS core/base/
                     USES  plain files loader)
room(tensor          HOLDS core/tensor/
                     USES  plain files base)
room(device          HOLDS core/device/
                     USES  plain files threads base tensor)
room(ops             HOLDS core/ops/ "generated/(args/|specs/|op_defs|registry)"
                     USES  plain files pixels base tensor)
room(schema          HOLDS core/schema/
                     USES  plain files base tensor ops)
room(graph           HOLDS core/graph/
                     USES  plain files base tensor ops)

set(ground plain files pixels base tensor device ops graph)

room(formats/common  HOLDS core/formats/common/
                     USES  ${ground})
room(formats/*       HOLDS "core/formats/([^/]+)/"
                     USES  ${ground} formats/common)

room(backends/common HOLDS core/backends/common/ generated/kernels/formula
                     USES  ${ground})
room(backends.h      HOLDS "core/backends/backends\\.h"
                     USES  ${ground} backends/common)
# Some kernels read and write files.
room(backends/*      HOLDS "core/backends/([^/]+)/" "generated/kernels/([a-z]+)_"
                     USES  ${ground} formats/* backends/common backends.h)
# The one list of the back ends.
room(backends.cc     HOLDS "core/backends/backends\\.cc"
                     USES  ${ground} backends/common backends.h backends/*)

list(APPEND ground backends/common backends.h)

room(compile         HOLDS core/compile/
                     USES  ${ground})
room(runtime         HOLDS core/runtime/
                     USES  ${ground} compile)
room(plugin          HOLDS core/plugin/
                     USES  ${ground} schema public)
room(api             HOLDS core/api/ generated/api/
                     USES  ${ground} schema formats/common formats/* compile runtime plugin public
                           internal_ops)

room(vision          HOLDS core/vision/
                     USES  plain public files pixels internal_ops)
room(ocr             HOLDS core/ocr/
                     USES  plain public threads vision)
room(tasks           HOLDS core/tasks/
                     USES  plain public files internal_ops vision)
room(document        HOLDS core/document/
                     USES  plain public files loader vision ocr)
room(examples        HOLDS core/examples/
                     USES  plain public)
