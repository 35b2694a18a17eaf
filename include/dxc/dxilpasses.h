/* The C API: bytes in, bytes and diagnostics out. See docs/c-api.md.
 *
 * Every function may be called from many threads at once. None keeps a pointer
 * that it was given, and an error in a job never ends the process. Text is
 * UTF-8. */
#ifndef DXC_DXILPASSES_H
#define DXC_DXILPASSES_H

#include <stddef.h>

#ifndef DXILPASSES_API
#define DXILPASSES_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef struct DxilResult DxilResult;
typedef struct DxilLibrarySet DxilLibrarySet;

typedef enum DxilOutput {
  /* The shader itself. */
  DxilOutputShader = 0,
  /* The rest come from a link whose arguments have the flag, with any value. */
  DxilOutputListing = 1,       /* -Fc */
  DxilOutputHeader = 2,        /* -Fh */
  DxilOutputReflection = 3,    /* -Fre */
  DxilOutputRootSignature = 4, /* -Frs */
  DxilOutputHash = 5,          /* -Fsh */
  DxilOutputPdb = 6            /* -Fd */
} DxilOutput;

/* Such as "1.2.3". */
DXILPASSES_API const char *dxilGetVersion(void);

/* Runs passes on a container, bitcode or text, and gives the same kind. The
 * arguments are dxopt's for the passes that `dxopt -passes` lists. */
DXILPASSES_API DxilResult *dxilOptimize(const void *Shader, size_t Size,
                                        const char *const *Arguments,
                                        size_t NumArguments);

DXILPASSES_API DxilLibrarySet *dxilCreateLibrarySet(void);
/* No other call on the set may be under way. */
DXILPASSES_API void dxilDestroyLibrarySet(DxilLibrarySet *Set);

/* Copies a library's container into the set. Fails if the name is taken. */
DXILPASSES_API DxilResult *dxilAddLibrary(DxilLibrarySet *Set, const char *Name,
                                          const void *Library, size_t Size);

/* The arguments are dxlink's, with names in the set for files. No file is read
 * or written. */
DXILPASSES_API DxilResult *dxilLink(DxilLibrarySet *Set,
                                    const char *const *Arguments,
                                    size_t NumArguments);

/* Non-zero if there was no error. */
DXILPASSES_API int dxilSucceeded(const DxilResult *Result);

/* Errors and warnings; never null. Valid until the result is destroyed. */
DXILPASSES_API const char *dxilGetDiagnostics(const DxilResult *Result);

/* Null if there is no such output. Valid until the result is destroyed. */
DXILPASSES_API const void *dxilGetOutput(const DxilResult *Result,
                                         DxilOutput Kind, size_t *Size);

DXILPASSES_API void dxilDestroyResult(DxilResult *Result);

#ifdef __cplusplus
}
#endif

#endif
