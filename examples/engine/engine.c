/* Run this in the build folder. It links one more variant while it runs, as an
 * editor would for a preview, from the libraries that the build has made. */
#include "mesh.h"

#include <dxc/dxilpasses.h>
#include <stdio.h>

static int addLibrary(DxilLibrarySet *Set, const char *Name, const char *Path) {
  static char Bytes[1 << 20];
  FILE *File = fopen(Path, "rb");
  if (!File) {
    perror(Path);
    return 0;
  }
  size_t Size = fread(Bytes, 1, sizeof(Bytes), File);
  fclose(File);
  DxilResult *Result = dxilAddLibrary(Set, Name, Bytes, Size);
  int IsAdded = dxilSucceeded(Result);
  fputs(dxilGetDiagnostics(Result), stderr);
  dxilDestroyResult(Result);
  return IsAdded;
}

static int linkPreview(DxilLibrarySet *Set) {
  const char *Arguments[] = {
      "-T", "ps_6_6", "-E", "forwardPS", "renderer;material", "--set", "fog=0"};
  DxilResult *Result =
      dxilLink(Set, Arguments, sizeof(Arguments) / sizeof(Arguments[0]));
  int IsLinked = dxilSucceeded(Result);
  fputs(dxilGetDiagnostics(Result), stderr);
  if (IsLinked) {
    size_t Size = 0;
    dxilGetOutput(Result, DxilOutputShader, &Size);
    printf("pixel shader, linked now: %zu bytes\n", Size);
  }
  dxilDestroyResult(Result);
  return IsLinked;
}

int main(void) {
  printf("vertex shader, built in: %zu bytes\n", sizeof(g_meshVS));
  DxilLibrarySet *Set = dxilCreateLibrarySet();
  int Succeeded =
      addLibrary(Set, "renderer", "libraries/renderer.dxil") &&
      addLibrary(Set, "material", "libraries/materials/stone.dxil") &&
      linkPreview(Set);
  dxilDestroyLibrarySet(Set);
  return Succeeded ? 0 : 1;
}
