// libtiff cannot be built to read JPEG without writing it. Skiff writes no TIFF, so libtiff's calls
// are renamed to these, which keeps libjpeg's encoder out of the library.
#include <stdio.h>

// clang-format off: jerror.h needs the types of jpeglib.h.
#include "jpeglib.h"
#include "jerror.h"
// clang-format on

void jpeg_start_compress(j_compress_ptr writer, boolean write_all_tables) {
  (void)write_all_tables;
  ERREXIT(writer, JERR_NOT_COMPILED);
}

JDIMENSION jpeg_write_scanlines(j_compress_ptr writer, JSAMPARRAY rows, JDIMENSION count) {
  (void)rows;
  ERREXIT(writer, JERR_NOT_COMPILED);
  return count;
}

JDIMENSION jpeg_write_raw_data(j_compress_ptr writer, JSAMPIMAGE rows, JDIMENSION count) {
  (void)rows;
  ERREXIT(writer, JERR_NOT_COMPILED);
  return count;
}
