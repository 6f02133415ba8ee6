#ifndef SKIFF_EXPORT_H_
#define SKIFF_EXPORT_H_

// Marks what the shared library exports. Everything else in it is hidden.
#define SKIFF_API __attribute__((visibility("default")))

#endif  // SKIFF_EXPORT_H_
