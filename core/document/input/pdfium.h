// The part of PDFium's C interface that Skiff calls. The library is optional, and is loaded when a
// PDF is first opened.
#ifndef SKIFF_CORE_DOCUMENT_INPUT_PDFIUM_H_
#define SKIFF_CORE_DOCUMENT_INPUT_PDFIUM_H_

#include <array>
#include <cstddef>
#include <memory>
#include <mutex>

namespace skiff::document::pdfium {

// All of PDFium's objects are opaque.
using Handle = void*;
using Owned = std::unique_ptr<void, void (*)(Handle)>;

struct FileAccess {
  unsigned long size;
  int (*read)(void* self, unsigned long offset, unsigned char* to, unsigned long count);
  void* self;
};

struct Pause {
  int version = 1;
  int (*is_due)(Pause* self);
  void* user;
};

// A program that shows forms has callbacks here.
struct FormHost {
  int version = 1;
  std::array<void*, 64> callbacks = {};
};

struct Matrix {
  float a, b, c, d, e, f;
};

struct Rectangle {
  float left, top, right, bottom;
};

enum : unsigned long { kWrongPassword = 4, kUnknownSecurity = 5 };
enum : int { kTextObject = 1, kImageObject = 3, kFormObject = 5 };
enum : int { kRenderingPaused = 1, kRenderingDone = 2 };
inline constexpr int kFourBytesWithoutAlpha = 3;
inline constexpr int kDrawAnnotations = 0x01;
inline constexpr int kFormField = 20;
inline constexpr int kInvisibleText = 3;
inline constexpr int kRedFirst = 0x10;

#define SKIFF_PDFIUM_FUNCTIONS(X)                                                           \
  X(FPDF_InitLibrary, void())                                                               \
  X(FPDF_GetLastError, unsigned long())                                                     \
  X(FPDF_LoadCustomDocument, Handle(FileAccess*, const char*))                              \
  X(FPDF_CloseDocument, void(Handle))                                                       \
  X(FPDF_GetPageCount, int(Handle))                                                         \
  X(FPDF_DocumentHasValidCrossReferenceTable, int(Handle))                                  \
  X(FPDF_GetFormType, int(Handle))                                                          \
  X(FPDFDOC_InitFormFillEnvironment, Handle(Handle, FormHost*))                             \
  X(FPDFDOC_ExitFormFillEnvironment, void(Handle))                                          \
  X(FORM_OnAfterLoadPage, void(Handle, Handle))                                             \
  X(FORM_OnBeforeClosePage, void(Handle, Handle))                                           \
  X(FPDFPage_Flatten, int(Handle, int))                                                     \
  X(FPDF_LoadPage, Handle(Handle, int))                                                     \
  X(FPDF_ClosePage, void(Handle))                                                           \
  X(FPDF_GetPageWidthF, float(Handle))                                                      \
  X(FPDF_GetPageHeightF, float(Handle))                                                     \
  X(FPDF_DeviceToPage, int(Handle, int, int, int, int, int, int, int, double*, double*))    \
  X(FPDF_RenderPageBitmap_Start, int(Handle, Handle, int, int, int, int, int, int, Pause*)) \
  X(FPDF_RenderPage_Continue, int(Handle, Pause*))                                          \
  X(FPDF_RenderPage_Close, void(Handle))                                                    \
  X(FPDFBitmap_CreateEx, Handle(int, int, int, void*, int))                                 \
  X(FPDFBitmap_Destroy, void(Handle))                                                       \
  X(FPDFPage_CountObjects, int(Handle))                                                     \
  X(FPDFPage_GetObject, Handle(Handle, int))                                                \
  X(FPDFFormObj_CountObjects, int(Handle))                                                  \
  X(FPDFFormObj_GetObject, Handle(Handle, unsigned long))                                   \
  X(FPDFPageObj_GetType, int(Handle))                                                       \
  X(FPDFPageObj_GetMatrix, int(Handle, Matrix*))                                            \
  X(FPDFImageObj_GetImagePixelSize, int(Handle, unsigned*, unsigned*))                      \
  X(FPDFImageObj_GetBitmap, Handle(Handle))                                                 \
  X(FPDFTextObj_SetTextRenderMode, int(Handle, int))                                        \
  X(FPDFPage_GetAnnotCount, int(Handle))                                                    \
  X(FPDFPage_GetAnnot, Handle(Handle, int))                                                 \
  X(FPDFPage_CloseAnnot, void(Handle))                                                      \
  X(FPDFAnnot_GetSubtype, int(Handle))                                                      \
  X(FPDFText_GetTextObject, Handle(Handle, int))                                            \
  X(FPDFText_GetLooseCharBox, int(Handle, int, Rectangle*))                                 \
  X(FPDFText_LoadPage, Handle(Handle))                                                      \
  X(FPDFText_ClosePage, void(Handle))                                                       \
  X(FPDFText_CountChars, int(Handle))                                                       \
  X(FPDFText_GetUnicode, unsigned(Handle, int))                                             \
  X(FPDFText_HasUnicodeMapError, int(Handle, int))                                          \
  X(FPDFText_IsHyphen, int(Handle, int))                                                    \
  X(FPDFText_GetFontSize, double(Handle, int))                                              \
  X(FPDFText_GetMatrix, int(Handle, int, Matrix*))                                          \
  X(FPDFText_GetCharOrigin, int(Handle, int, double*, double*))                             \
  X(FPDFText_GetCharBox, int(Handle, int, double*, double*, double*, double*))

struct Functions {
#define SKIFF_DECLARE(name, ...) std::add_pointer_t<__VA_ARGS__> name;
  SKIFF_PDFIUM_FUNCTIONS(SKIFF_DECLARE)
#undef SKIFF_DECLARE
};

// The right to call PDFium, which only one thread may do at a time.
class Turn {
 public:
  // Throws kUnavailable if the library is missing. That is not remembered.
  Turn();

  const Functions* operator->() const { return functions_; }

 private:
  std::unique_lock<std::mutex> lock_;
  const Functions* functions_;
};

}  // namespace skiff::document::pdfium

#endif  // SKIFF_CORE_DOCUMENT_INPUT_PDFIUM_H_
