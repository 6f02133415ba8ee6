// Tables whose columns show only in how their text lines up.
#ifndef SKIFF_CORE_DOCUMENT_LAYOUT_ALIGNED_TABLES_H_
#define SKIFF_CORE_DOCUMENT_LAYOUT_ALIGNED_TABLES_H_

#include <span>
#include <vector>

#include "core/document/layout/part.h"
#include "core/document/layout/phrases.h"
#include "core/document/layout/rules.h"

namespace skiff::document {

using PhraseRows = std::span<const PhraseRow>;

// The table of rows that are known to be one. `columns` may say where its columns are.
Table AlignedTable(PhraseRows rows, const Frame& frame, const Rules& rules,
                   std::vector<Extent> columns = {});

// The stretches of a region's rows that are tables.
std::vector<PhraseRows> TablesAmong(PhraseRows rows, const Frame& frame);

// The stretches of a whole page's rows that can be nothing else, whatever columns they cross.
std::vector<PhraseRows> PlainTablesAmong(PhraseRows rows, const Frame& frame);

}  // namespace skiff::document

#endif  // SKIFF_CORE_DOCUMENT_LAYOUT_ALIGNED_TABLES_H_
