/* The C API: bytes in, bytes and diagnostics out. See docs/c-api.md.
 *
 * Every function may be called from many threads at once. None keeps a pointer
 * that it was given, touches a file, prints, or ends the process on an error.
 * A null argument fails the job. Text is UTF-8. */
#ifndef DXC_DXILPASSES_H
#define DXC_DXILPASSES_H

#include <stddef.h>

#ifdef _WIN32
#define DXILPASSES_CALL __cdecl
#else
#define DXILPASSES_CALL
#endif

#ifndef DXILPASSES_API
#ifdef _WIN32
#define DXILPASSES_API __declspec(dllimport)
#else
#define DXILPASSES_API
#endif
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* What a job gives. It is never null, and you must destroy it. */
typedef struct DxilResult DxilResult;
typedef struct DxilLibrarySet DxilLibrarySet;

/* One of several shaders for a job. This struct will never change. */
typedef struct DxilInput {
  /* For messages, and for the items of the result. */
  const char *Name;
  const void *Bytes;
  size_t Size;
} DxilInput;

/* Such as "1.2.3". */
DXILPASSES_API const char *DXILPASSES_CALL dxilGetVersion(void);

/*
 * Jobs on shaders. A shader is a container, bitcode or text.
 */

/* Runs passes on a shader, and gives the same kind unless --emit says another.
 * The arguments are dxopt's, for the passes that `dxopt -passes` lists. */
DXILPASSES_API DxilResult *DXILPASSES_CALL
dxilOptimize(const void *Shader, size_t Size, const char *const *Arguments,
             size_t NumArguments);

/* The same for a container and its PDB, which comes back as DxilOutputPdb. */
DXILPASSES_API DxilResult *DXILPASSES_CALL dxilOptimizeWithPdb(
    const void *Shader, size_t Size, const void *Pdb, size_t PdbSize,
    const char *const *Arguments, size_t NumArguments);

/* Optimises the containers of one pipeline together, as `dxlink --pipeline`
 * does with these arguments. The result has an item for each stage. */
DXILPASSES_API DxilResult *DXILPASSES_CALL
dxilOptimizePipeline(const DxilInput *Stages, size_t NumStages,
                     const char *const *Arguments, size_t NumArguments);

typedef enum DxilValidateFlags {
  /* Warnings are errors. */
  DxilValidateStrict = 1,
  /* Ignore any old signature, and give a valid shader as a signed container. */
  DxilValidateSign = 2
} DxilValidateFlags;

/* Succeeds if the shader is valid. */
DXILPASSES_API DxilResult *DXILPASSES_CALL dxilValidate(const void *Shader,
                                                        size_t Size,
                                                        unsigned Flags);

/* Gives the JSON of `dxopt --info --json` as DxilOutputReport. It also reads
 * DxilOutputReflection. */
DXILPASSES_API DxilResult *DXILPASSES_CALL dxilReflect(const void *Shader,
                                                       size_t Size);

/* Succeeds if B computes what A does. Each is one shader, the stages of a
 * pipeline, or libraries that call each other. The arguments are dxdiff's
 * options, and DxilOutputReport is the JSON of `dxdiff --json`. */
DXILPASSES_API DxilResult *DXILPASSES_CALL
dxilCompare(const DxilInput *A, size_t NumA, const DxilInput *B, size_t NumB,
            const char *const *Arguments, size_t NumArguments);

/*
 * Jobs on libraries. One set serves any number of threads, and its libraries
 * may change while they link.
 */

DXILPASSES_API DxilLibrarySet *DXILPASSES_CALL dxilCreateLibrarySet(void);
/* No other call on the set may be under way. Its results stay valid. */
DXILPASSES_API void DXILPASSES_CALL dxilDestroyLibrarySet(DxilLibrarySet *Set);

/* Copies a library's container into the set. Fails if the name is taken, or if
 * the container is damaged or not a library. */
DXILPASSES_API DxilResult *DXILPASSES_CALL dxilAddLibrary(DxilLibrarySet *Set,
                                                          const char *Name,
                                                          const void *Library,
                                                          size_t Size);

/* Each link has either the old library or the new. If this fails, as it does
 * for a name that is not in the set, the set stays as it was. */
DXILPASSES_API DxilResult *DXILPASSES_CALL dxilReplaceLibrary(
    DxilLibrarySet *Set, const char *Name, const void *Library, size_t Size);

/* Fails if the name is not in the set. */
DXILPASSES_API DxilResult *DXILPASSES_CALL
dxilRemoveLibrary(DxilLibrarySet *Set, const char *Name);

/* The arguments are dxlink's, with names in the set for files. */
DXILPASSES_API DxilResult *DXILPASSES_CALL dxilLink(
    DxilLibrarySet *Set, const char *const *Arguments, size_t NumArguments);

/* Links each --stage, and optimises them together. The result has an item for
 * each stage. */
DXILPASSES_API DxilResult *DXILPASSES_CALL dxilLinkPipeline(
    DxilLibrarySet *Set, const char *const *Arguments, size_t NumArguments);

/* A link with --vary, --vary-library and -j. The result has an item for each
 * permutation, and the manifest as DxilOutputReport if all of them succeed.
 * With --pipeline, each of those has an item for each stage. */
DXILPASSES_API DxilResult *DXILPASSES_CALL dxilPermute(
    DxilLibrarySet *Set, const char *const *Arguments, size_t NumArguments);

/*
 * Results. All that they give is valid until they are destroyed. A null result
 * reads as a failure that has nothing.
 */

/* Non-zero if there was no error. */
DXILPASSES_API int DXILPASSES_CALL dxilSucceeded(const DxilResult *Result);

typedef enum DxilOutput {
  /* The shader itself. */
  DxilOutputShader = 0,
  /* These come from a link whose arguments have the flag, with any value. */
  DxilOutputListing = 1,       /* -Fc */
  DxilOutputHeader = 2,        /* -Fh */
  DxilOutputReflection = 3,    /* -Fre */
  DxilOutputRootSignature = 4, /* -Frs */
  DxilOutputHash = 5,          /* -Fsh */
  DxilOutputPdb = 6,           /* -Fd */
  /* The name by which the shader refers to that PDB. */
  DxilOutputPdbName = 7,
  /* JSON, of the jobs that say so. */
  DxilOutputReport = 8,
  /* What -print-module, -stats and the like would print; or what a stage of a
   * pipeline saved. */
  DxilOutputLog = 9,
  DxilOutputMax = 0x7FFFFFFF
} DxilOutput;

/* Null if there is no such output. A null byte follows it, which Size leaves
 * out. Size may be null. */
DXILPASSES_API const void *DXILPASSES_CALL
dxilGetOutput(const DxilResult *Result, DxilOutput Kind, size_t *Size);

/* Errors and warnings as the programs print them; never null. */
DXILPASSES_API const char *DXILPASSES_CALL
dxilGetDiagnostics(const DxilResult *Result);

typedef enum DxilSeverity {
  DxilSeverityError = 0,
  DxilSeverityWarning = 1,
  DxilSeverityMax = 0x7FFFFFFF
} DxilSeverity;

/* No text is null; what is not known is empty or zero. Later versions may add
 * fields at the end, and StructSize tells which ones the library has. */
typedef struct DxilDiagnostic {
  size_t StructSize;
  DxilSeverity Severity;
  /* Without the fields below. Its later lines are notes. */
  const char *Message;
  /* Of HLSL, which needs debug info. A line without a file is one of an input
   * that is text. Lines and columns count from 1. */
  const char *File;
  unsigned Line;
  unsigned Column;
  /* The symbol of the function. */
  const char *Function;
  /* The validator's rule, as `dxval --explain` takes it. */
  const char *Rule;
} DxilDiagnostic;

/* The same errors and warnings one by one. */
DXILPASSES_API size_t DXILPASSES_CALL
dxilGetNumDiagnostics(const DxilResult *Result);
/* Null past the last. */
DXILPASSES_API const DxilDiagnostic *DXILPASSES_CALL
dxilGetDiagnostic(const DxilResult *Result, size_t Index);

/* A job with many shaders has an item for each. It reads as a result does, and
 * belongs to its result: do not destroy it. */
DXILPASSES_API size_t DXILPASSES_CALL dxilGetNumItems(const DxilResult *Result);
/* Null past the last. Permutations that are equal have one address for their
 * DxilOutputShader. */
DXILPASSES_API const DxilResult *DXILPASSES_CALL
dxilGetItem(const DxilResult *Result, size_t Index);
/* Such as "wet=1 snow=0" for a permutation, or the name of a stage; never null.
 */
DXILPASSES_API const char *DXILPASSES_CALL
dxilGetItemName(const DxilResult *Item);
/* The value that a permutation has on an axis; null if there is no such axis.
 */
DXILPASSES_API const char *DXILPASSES_CALL
dxilGetAxisValue(const DxilResult *Item, const char *Axis);

typedef enum DxilVerdict {
  /* The shaders could not be compared, or the job was another. */
  DxilVerdictNone = 0,
  DxilVerdictSame = 1,
  DxilVerdictDifferent = 2,
  DxilVerdictMax = 0x7FFFFFFF
} DxilVerdict;

/* Tells the ways in which dxilCompare fails apart. */
DXILPASSES_API DxilVerdict DXILPASSES_CALL
dxilGetVerdict(const DxilResult *Result);

DXILPASSES_API void DXILPASSES_CALL dxilDestroyResult(DxilResult *Result);

#ifdef __cplusplus
}
#endif

#endif
