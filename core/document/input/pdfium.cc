#include "core/document/input/pdfium.h"

#include <optional>

#include "core/base/load_beside.h"
#include "core/document/names.h"

namespace skiff::document::pdfium {
namespace {

// The name is Skiff's own, so that a host's PDFium, which Turn could not guard, is another copy.
#if defined(_WIN32)
constexpr const char* kLibrary = "skiff_pdfium.dll";
#elif defined(__APPLE__)
constexpr const char* kLibrary = "libskiff_pdfium.dylib";
#else
constexpr const char* kLibrary = "libskiff_pdfium.so";
#endif

void* Find(const char* name) {
  const absl::StatusOr<void*> address = os::LoadBesideSkiff(kLibrary, name);
  if (address.ok()) return *address;
  Fail(
      ErrorCode::kUnavailable,
      "it is a PDF, and Skiff's PDF package is not installed: add dev.skiff:skiff-pdf in Maven, or "
      "Skiff.Pdf in NuGet, or unpack the archive that ends in -pdf.tar.gz over Skiff's own (",
      address.status().message(), ")");
}

Functions Load() {
  Functions functions;
#define SKIFF_FIND(name, ...) \
  functions.name = reinterpret_cast<decltype(functions.name)>(Find(#name));
  SKIFF_PDFIUM_FUNCTIONS(SKIFF_FIND)
#undef SKIFF_FIND
  functions.FPDF_InitLibrary();
  return functions;
}

}  // namespace

Turn::Turn() {
  // A document may be closed while the program exits.
  static auto* const mutex = new std::mutex();
  static std::optional<Functions> loaded;
  lock_ = std::unique_lock(*mutex);
  if (!loaded) loaded = Load();
  functions_ = &*loaded;
}

}  // namespace skiff::document::pdfium
