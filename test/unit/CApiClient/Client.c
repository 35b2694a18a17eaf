/* An engine in C. Eight threads run every job on one set of libraries, which
 * they also change, and must get what one thread gets alone. */
#include "dxc/dxilpasses.h"

#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NumThreads = 8, MostFileBytes = 1 << 20 };

#define CHECK(Condition) check(Condition, #Condition, __LINE__)
#define COUNT(Array) (sizeof(Array) / sizeof((Array)[0]))

static void check(int Holds, const char *Condition, int Line) {
  if (Holds)
    return;
  fprintf(stderr, "Client.c:%d: %s does not hold\n", Line, Condition);
  abort();
}

/* Linear and Square both define the function that Entry calls. */
static DxilInput Entry, Linear, Square, Math, Stages, Text, Split, Pdb;
static DxilInput Pipeline[2];
static DxilInput WithLinear, WithSquare;
static DxilLibrarySet *Set;

static DxilInput load(const char *Path) {
  FILE *File = fopen(Path, "rb");
  CHECK(File != NULL);
  char *Bytes = malloc(MostFileBytes);
  DxilInput Input = {Path, Bytes, fread(Bytes, 1, MostFileBytes, File)};
  CHECK(feof(File));
  fclose(File);
  return Input;
}

/* Destroys the result. */
static int succeeds(DxilResult *Result) {
  CHECK(Result != NULL);
  int Succeeded = dxilSucceeded(Result);
  CHECK(Succeeded || dxilGetNumDiagnostics(Result) > 0);
  dxilDestroyResult(Result);
  return Succeeded;
}

static DxilInput getShader(const DxilResult *Result, const char *Name) {
  DxilInput Shader = {Name, NULL, 0};
  Shader.Bytes = dxilGetOutput(Result, DxilOutputShader, &Shader.Size);
  CHECK(Shader.Bytes != NULL);
  return Shader;
}

static int areEqual(DxilInput A, DxilInput B) {
  return A.Size == B.Size && (!A.Size || !memcmp(A.Bytes, B.Bytes, A.Size));
}

static void checkSame(const DxilResult *A, const DxilResult *B) {
  CHECK(dxilSucceeded(A) == dxilSucceeded(B));
  CHECK(dxilGetVerdict(A) == dxilGetVerdict(B));
  CHECK(!strcmp(dxilGetDiagnostics(A), dxilGetDiagnostics(B)));
  for (int Kind = DxilOutputShader; Kind <= DxilOutputLog; ++Kind) {
    DxilInput OfA = {"", NULL, 0}, OfB = OfA;
    OfA.Bytes = dxilGetOutput(A, (DxilOutput)Kind, &OfA.Size);
    OfB.Bytes = dxilGetOutput(B, (DxilOutput)Kind, &OfB.Size);
    CHECK(areEqual(OfA, OfB));
  }
  CHECK(dxilGetNumItems(A) == dxilGetNumItems(B));
  for (size_t I = 0; I != dxilGetNumItems(A); ++I)
    checkSame(dxilGetItem(A, I), dxilGetItem(B, I));
}

static DxilResult *add(const char *Name, DxilInput Library) {
  return dxilAddLibrary(Set, Name, Library.Bytes, Library.Size);
}

static DxilResult *linkWith(const char *Library) {
  const char *Arguments[] = {"-T", "cs_6_6", "-E", "falloff", "entry", Library};
  return dxilLink(Set, Arguments, COUNT(Arguments));
}

static DxilResult *linkAllOutputs(void) {
  const char *Arguments[] = {"-Tps_6_6", "-EpropPS", "math;stages", "-Fc=x",
                             "-Fh=x",    "-Fre=x",   "-Fsh=x"};
  return dxilLink(Set, Arguments, COUNT(Arguments));
}

static DxilResult *linkMissing(void) { return linkWith("absent"); }

static DxilResult *permute(void) {
  const char *Arguments[] = {"-Tps_6_6", "-EpropPS",        "math;stages",
                             "-j2",      "--vary=fade=0;1", "--vary=blend=0;1"};
  return dxilPermute(Set, Arguments, COUNT(Arguments));
}

static DxilResult *linkPipeline(void) {
  const char *Arguments[] = {"math;stages", "--stage=vs_6_6:propVS",
                             "--stage=ps_6_6:propPS", "--set=fade=1"};
  return dxilLinkPipeline(Set, Arguments, COUNT(Arguments));
}

static DxilResult *permutePipeline(void) {
  const char *Arguments[] = {"--pipeline",
                             "math;stages",
                             "--stage=vs_6_6:propVS",
                             "--stage=ps_6_6:propPS",
                             "--vary=blend=0;1",
                             "-j2"};
  return dxilPermute(Set, Arguments, COUNT(Arguments));
}

static DxilResult *optimizePipeline(void) {
  return dxilOptimizePipeline(Pipeline, COUNT(Pipeline), NULL, 0);
}

static DxilResult *optimize(void) {
  const char *Arguments[] = {"-dxil-optimize", "--emit=container", "--stats"};
  return dxilOptimize(Text.Bytes, Text.Size, Arguments, COUNT(Arguments));
}

static DxilResult *optimizeWithPdb(void) {
  const char *Pass = "-dxil-trim-target-types";
  return dxilOptimizeWithPdb(Split.Bytes, Split.Size, Pdb.Bytes, Pdb.Size,
                             &Pass, 1);
}

static DxilResult *sign(void) {
  return dxilValidate(Text.Bytes, Text.Size, DxilValidateSign);
}

static DxilResult *reflect(void) {
  return dxilReflect(WithLinear.Bytes, WithLinear.Size);
}

static DxilResult *compareWithLibraries(void) {
  DxilInput Libraries[] = {Entry, Linear};
  const char *Arguments[] = {"--inputs=1", "-E=falloff"};
  return dxilCompare(Libraries, COUNT(Libraries), &WithLinear, 1, Arguments,
                     COUNT(Arguments));
}

static DxilResult *compareDifferent(void) {
  return dxilCompare(&WithLinear, 1, &WithSquare, 1, NULL, 0);
}

static const struct {
  DxilResult *(*Run)(void);
  int Succeeds;
} Jobs[] = {
    {linkAllOutputs, 1}, {linkMissing, 0},          {permute, 1},
    {optimize, 1},       {optimizeWithPdb, 1},      {sign, 1},
    {reflect, 1},        {compareWithLibraries, 1}, {compareDifferent, 0},
    {linkPipeline, 1},   {permutePipeline, 1},      {optimizePipeline, 1}};

/* All threads replace one library, and each adds and removes one of its own. */
static void changeLibraries(size_t Thread, size_t Step) {
  int IsLinear = (Thread + Step) % 2;
  DxilInput Library = IsLinear ? Linear : Square;
  CHECK(succeeds(dxilReplaceLibrary(Set, "hot", Library.Bytes, Library.Size)));
  DxilResult *Linked = linkWith("hot");
  DxilInput Shader = getShader(Linked, "hot");
  CHECK(areEqual(Shader, WithLinear) || areEqual(Shader, WithSquare));
  dxilDestroyResult(Linked);

  char Own[] = {(char)('a' + Thread), '\0'};
  CHECK(succeeds(add(Own, Library)));
  Linked = linkWith(Own);
  CHECK(areEqual(getShader(Linked, Own), IsLinear ? WithLinear : WithSquare));
  dxilDestroyResult(Linked);
  CHECK(succeeds(dxilRemoveLibrary(Set, Own)));
  CHECK(!succeeds(linkWith(Own)));
}

/* A job may succeed or fail on a shader with a wrong byte, and nothing else. */
static void giveDamaged(DxilInput Whole, uint32_t Seed) {
  uint32_t Random = Seed * 2654435761U >> 8;
  size_t Size = Seed % 4 ? Whole.Size : 1 + Random % Whole.Size;
  char *Bytes = memcpy(malloc(Size), Whole.Bytes, Size);
  Bytes[Random % Size] ^= (char)(1 << Seed % 7);
  DxilInput Damaged = {"damaged", Bytes, Size};
  const char *Pass = "-dxil-optimize", *Once = "--inputs=1";
  succeeds(dxilValidate(Bytes, Size, DxilValidateSign));
  succeeds(dxilReflect(Bytes, Size));
  succeeds(dxilOptimize(Bytes, Size, &Pass, 1));
  succeeds(dxilCompare(&Damaged, 1, &Damaged, 1, &Once, 1));
  free(Bytes);
}

typedef struct {
  pthread_t Handle;
  size_t Number;
  DxilResult *Results[COUNT(Jobs)];
} Worker;

static void *work(void *Self) {
  Worker *Own = Self;
  size_t Thread = Own->Number;
  for (size_t Step = 0; Step != COUNT(Jobs); ++Step) {
    size_t Job = (Thread + Step) % COUNT(Jobs);
    Own->Results[Job] = Jobs[Job].Run();
    changeLibraries(Thread, Step);
    giveDamaged(Step % 2 ? Text : WithLinear,
                (uint32_t)(Step * NumThreads + Thread));
  }
  return NULL;
}

static void checkIsNull(DxilResult *Result, const char *Name) {
  const DxilDiagnostic *First = dxilGetDiagnostic(Result, 0);
  CHECK(First && First->Severity == DxilSeverityError);
  CHECK(strstr(First->Message, "is null") && strstr(First->Message, Name));
  CHECK(!succeeds(Result));
}

static void giveNulls(void) {
  const void *Bytes = Linear.Bytes;
  size_t Size = Linear.Size;
  const char *None = NULL;
  DxilInput Nameless = {NULL, Bytes, Size}, Empty = {"empty", NULL, 0};
  checkIsNull(dxilOptimize(NULL, Size, NULL, 0), "Shader");
  checkIsNull(dxilOptimize(Bytes, Size, NULL, 1), "Arguments");
  checkIsNull(dxilOptimize(Bytes, Size, &None, 1), "Arguments[0]");
  checkIsNull(dxilOptimizeWithPdb(NULL, Size, Bytes, Size, NULL, 0), "Shader");
  checkIsNull(dxilOptimizeWithPdb(Bytes, Size, NULL, Size, NULL, 0), "Pdb");
  checkIsNull(dxilOptimizePipeline(NULL, 2, NULL, 0), "Stages");
  checkIsNull(dxilLinkPipeline(NULL, NULL, 0), "Set");
  checkIsNull(dxilValidate(NULL, Size, 0), "Shader");
  checkIsNull(dxilReflect(NULL, Size), "Shader");
  checkIsNull(dxilCompare(NULL, 1, &Linear, 1, NULL, 0), "A");
  checkIsNull(dxilCompare(&Linear, 1, &Nameless, 1, NULL, 0), "B[0].Name");
  checkIsNull(dxilCompare(&Linear, 1, &Empty, 1, NULL, 0), "B[0].Bytes");
  checkIsNull(dxilAddLibrary(NULL, "x", Bytes, Size), "Set");
  checkIsNull(dxilAddLibrary(Set, NULL, Bytes, Size), "Name");
  checkIsNull(dxilAddLibrary(Set, "x", NULL, Size), "Library");
  checkIsNull(dxilReplaceLibrary(NULL, "hot", Bytes, Size), "Set");
  checkIsNull(dxilReplaceLibrary(Set, NULL, Bytes, Size), "Name");
  checkIsNull(dxilReplaceLibrary(Set, "hot", NULL, Size), "Library");
  checkIsNull(dxilRemoveLibrary(NULL, "hot"), "Set");
  checkIsNull(dxilRemoveLibrary(Set, NULL), "Name");
  checkIsNull(dxilLink(NULL, NULL, 0), "Set");
  checkIsNull(dxilLink(Set, &None, 1), "Arguments[0]");
  checkIsNull(dxilPermute(NULL, NULL, 0), "Set");
  checkIsNull(dxilPermute(Set, NULL, 1), "Arguments");

  CHECK(!dxilSucceeded(NULL) && dxilGetVerdict(NULL) == DxilVerdictNone);
  CHECK(!dxilGetOutput(NULL, DxilOutputShader, &Size) && Size == 0);
  CHECK(!*dxilGetDiagnostics(NULL) && !*dxilGetItemName(NULL));
  CHECK(!dxilGetNumDiagnostics(NULL) && !dxilGetDiagnostic(NULL, 0));
  CHECK(!dxilGetNumItems(NULL) && !dxilGetItem(NULL, 0));
  CHECK(!dxilGetAxisValue(NULL, "x"));
  dxilDestroyResult(NULL);
  dxilDestroyLibrarySet(NULL);
}

/* The threads go first, so that they race for whatever is made at first use. */
static void runJobs(void) {
  Worker Workers[NumThreads];
  for (size_t I = 0; I != NumThreads; ++I) {
    Workers[I].Number = I;
    CHECK(!pthread_create(&Workers[I].Handle, NULL, work, &Workers[I]));
  }
  for (size_t I = 0; I != NumThreads; ++I)
    CHECK(!pthread_join(Workers[I].Handle, NULL));

  for (size_t Job = 0; Job != COUNT(Jobs); ++Job) {
    DxilResult *Alone = Jobs[Job].Run();
    if (Jobs[Job].Succeeds && !dxilSucceeded(Alone))
      fputs(dxilGetDiagnostics(Alone), stderr);
    for (size_t I = 0; I != NumThreads; ++I) {
      checkSame(Workers[I].Results[Job], Alone);
      dxilDestroyResult(Workers[I].Results[Job]);
    }
    CHECK(!succeeds(Alone) == !Jobs[Job].Succeeds);
  }
}

int main(void) {
  DxilInput Files[] = {Entry = load("test/Inputs/link/errors/entry.dxil"),
                       Linear = load("test/Inputs/link/errors/linear.dxil"),
                       Square = load("test/Inputs/link/errors/square.dxil"),
                       Math = load("test/Inputs/link/raster/math.dxil"),
                       Stages = load("test/Inputs/link/raster/stages.dxil"),
                       Text = load("test/Inputs/compile/ps_tonemap_half.ll"),
                       Pipeline[0] = load("examples/terrain.vs.dxil"),
                       Pipeline[1] = load("examples/terrain.ps.dxil"),
                       Split = load("test/Inputs/split/train.dxil"),
                       Pdb = load("test/Inputs/split/train.pdb")};
  Set = dxilCreateLibrarySet();
  CHECK(succeeds(add("entry", Entry)) && succeeds(add("hot", Linear)));
  CHECK(succeeds(add("math", Math)) && succeeds(add("stages", Stages)));

  DxilResult *First = linkWith("hot");
  CHECK(succeeds(dxilReplaceLibrary(Set, "hot", Square.Bytes, Square.Size)));
  DxilResult *Second = linkWith("hot");
  WithLinear = getShader(First, "linear");
  WithSquare = getShader(Second, "square");
  CHECK(!areEqual(WithLinear, WithSquare));

  giveNulls();
  runJobs();

  dxilDestroyLibrarySet(Set);
  dxilDestroyResult(First);
  dxilDestroyResult(Second);
  for (size_t I = 0; I != COUNT(Files); ++I)
    free((void *)Files[I].Bytes);
  return 0;
}
