# cmake -DCHECK=check_rooms.cmake -DROOT=SCRATCH_FOLDER -P check_rooms_test.cmake
cmake_minimum_required(VERSION 3.25)

# Checks a small tree in which line 3 of `source` includes `name`. That must pass if `fault` is
# empty, and otherwise fail with that text.
function(expect source name fault)
  file(REMOVE_RECURSE ${ROOT})
  foreach(header base/a.h backends/common/a.h backends/cpu/a.h formats/common/a.h formats/npy/a.h
                 runtime/a.h vision/a.h include/skiff/model.h include/skiff/place.h)
    file(WRITE ${ROOT}/core/${header} "")
  endforeach()
  file(WRITE ${ROOT}/tools/a.h "")
  file(WRITE ${ROOT}/${source} "// One; two.\n#include <vector>  // A; b.\n#include ${name}\n")
  execute_process(COMMAND ${CMAKE_COMMAND} -DROOT=${ROOT} -P ${CHECK}
                  RESULT_VARIABLE failed ERROR_VARIABLE output)
  string(FIND "${output}" "${source}:${fault}" found)
  if((fault STREQUAL "" AND failed) OR (NOT fault STREQUAL "" AND (NOT failed OR found EQUAL -1)))
    message(SEND_ERROR "${source} includes ${name}. Expected \"${fault}\", and got:\n${output}")
  endif()
endfunction()

expect(core/graph/b.cc [["core/base/a.h"]] "")
expect(core/graph/b.cc [["skiff/place.h"]] "")
expect(core/formats/new/b.cc [["core/formats/common/a.h"]] "")
expect(core/backends/cpu/deep/b.cc [["core/backends/cpu/a.h"]] "")
expect(generated/kernels/cpu_rows.cc [["core/backends/cpu/a.h"]] "")
expect(core/ocr/b.cc [["../vision/a.h"]] "")

expect(core/graph/b.cc [["core/runtime/a.h"]] "3: error: graph may not include core/runtime/a.h")
expect(core/runtime/b.h <skiff/model.h> "3: error: runtime may not include core/include/skiff/model.h")
expect(core/compile/b.cc [["core/backends/cpu/a.h"]] "3: error: compile may not")
expect(core/compile/b.cc [["core/formats/npy/a.h"]] "3: error: compile may not")
expect(core/formats/new/b.cc [["core/formats/npy/a.h"]] "3: error: formats/new may not")
expect(core/backends/cuda/b.cu [["core/backends/cpu/a.h"]] "3: error: backends/cuda may not")
expect(core/ocr/b.cc [["../base/a.h"]] "3: error: ocr may not include core/base/a.h")
expect(core/api/b.cc [["tools/a.h"]] "3: error: api may not")
expect(core/include/skiff/scalar.h [["skiff/model.h"]] "3: error: plain may not")
expect(core/attic/b.cc <string> "1: error: the file is in no room")
