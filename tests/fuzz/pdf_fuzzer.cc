// A PDF, whose pages are checked, and copied as for a searchable one. The public API would put
// PDFium first, and spend its time there.
#include "core/document/input/pdf_check.h"
#include "core/document/output/pdf_copy.h"
#include "tests/fuzz/exercise.h"

namespace skiff::fuzz {

void Try(std::string_view input) {
  MayFail([&] {
    const document::PdfObjects objects(vision::ByteSource(input), "", /*is_table_wrong=*/false);
    const int pages = std::min(static_cast<int>(objects.pages().size()), 4);
    const document::PdfChecker checker(objects);
    document::PdfFile file(objects.cipher());
    document::PdfCopier::FieldNames names = {"a"};
    document::PdfCopier copier(objects, file, names);
    const int tree = file.Reserve();
    const auto contents = [](std::string_view font) { return std::string(font); };
    for (int index = 0; index < pages; ++index) {
      MayFail([&] { checker.CheckPage(index, {.memory_limit = 64 << 20}); });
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
