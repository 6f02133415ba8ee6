// What libtiff asks of the system, in place of its own file for each. It opens no file, and has no
// handlers that print.
#include <stdlib.h>
#include <string.h>

#include "tiffiop.h"

TIFFErrorHandler _TIFFwarningHandler = NULL;
TIFFErrorHandler _TIFFerrorHandler = NULL;

void* _TIFFmalloc(tmsize_t size) { return size > 0 ? malloc(size) : NULL; }
void* _TIFFcalloc(tmsize_t count, tmsize_t size) {
  return count > 0 && size > 0 ? calloc(count, size) : NULL;
}
void* _TIFFrealloc(void* block, tmsize_t size) { return realloc(block, size); }
void _TIFFfree(void* block) { free(block); }

void _TIFFmemset(void* to, int value, tmsize_t size) { memset(to, value, size); }
void _TIFFmemcpy(void* to, const void* from, tmsize_t size) { memcpy(to, from, size); }
int _TIFFmemcmp(const void* a, const void* b, tmsize_t size) { return memcmp(a, b, size); }
