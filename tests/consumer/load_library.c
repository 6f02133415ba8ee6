/* Usage: load_library FILE SYMBOL. Loads a library as a JVM or .NET does, and finds a function. */
#include <dlfcn.h>
#include <stdio.h>

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  void* library = dlopen(argv[1], RTLD_NOW);
  if (library != NULL && dlsym(library, argv[2]) != NULL) return 0;
  fprintf(stderr, "%s\n", dlerror());
  return 1;
}
