// A PDF, whose objects are copied and encrypted as for a searchable one. The public API would put
// PDFium first, and spend its time there.
#include "core/document/output/pdf_copy.h"
#include "tests/fuzz/exercise.h"

namespace skiff::fuzz {

void Try(std::string_view input) {
  static const document::PdfCipher kCipher({"password", 0});
  MayFail([&] { kCipher.Encrypted(input); });
  MayFail([&] {
    auto objects = std::make_unique<document::PdfObjects>(std::string(input));
    const int pages = std::min(static_cast<int>(objects->pages().size()), 4);
    document::PdfFile file(std::nullopt);
    document::PdfCopier::FieldNames names = {"a"};
    document::PdfCopier copier(std::move(objects), file, names);
    const int tree = file.Reserve();
    const auto contents = [](std::string_view font) { return std::string(font); };
    for (int index = 0; index < pages; ++index) {
      file.Keep();
      MayFail([&] {
        copier.CopyPage(index, {contents, tree, index == 3 ? tree : 0, tree, 90});
        file.Keep();
      });
      file.Undo();
    }
    document::PdfCatalog catalog = copier.CopyCatalog(/*are_alone=*/true);
    catalog.Append(copier.CopyCatalog(/*are_alone=*/false));
    file.Finish(catalog.Put(tree, file));
  });
}

}  // namespace skiff::fuzz
