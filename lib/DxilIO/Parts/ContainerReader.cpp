#include "DXIL/ImportedForm.h"
#include "DXIL/ShaderFlags.h"
#include "DXIL/TypeAnnotations.h"
#include "DxilContainer/Program.h"
#include "DxilIO/Bitcode.h"
#include "DxilIO/Parts/CarriedParts.h"
#include "DxilIO/Parts/ContainerIO.h"
#include "DxilIO/Parts/LibraryData.h"
#include "DxilIO/Parts/Selections.h"
#include "Support/Error.h"

#include "dxc/DXIL/Types.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace dxc;

bool dxc::looksLikeContainer(StringRef Bytes) {
  return Bytes.starts_with(ContainerMagic);
}

static Error checkModel(const Program &P) {
  if (P.Major == 6 && (P.Minor <= ShaderModel::NewestMinor ||
                       P.Minor == ShaderModel::OfflineMinor))
    return Error::success();
  return makeError("shader model {0}.{1} is {2}\n"
                   "note: this version reads shader models 6.0 to 6.{3}",
                   P.Major, P.Minor,
                   P.Major < 6 ? "older than DXIL" : "newer than we support",
                   ShaderModel::NewestMinor);
}

static Expected<std::unique_ptr<Module>>
readProgram(const Part &P, LLVMContext &Context, bool IsLazy) {
  Expected<Program> Parsed = Program::parse(P);
  if (!Parsed)
    return Parsed.takeError();
  auto M = IsLazy ? readLazyDxilBitcode(Parsed->Bitcode, Context)
                  : readDxilBitcode(Parsed->Bitcode, Context);
  if (!M)
    return addContext(formatv("part {0} at byte {1}", P.Name, P.Offset),
                      M.takeError());
  return M;
}

/// Whether \p M, a DXIL part, has what DXC strips from it by default.
static Expected<bool> hasReflection(const Module &M) {
  Expected<ShaderInfo> Info = ShaderInfo::read(M);
  if (!Info)
    return Info.takeError();
  if (Info->Model.isOffline())
    return true;
  bool IsLibrary = Info->Model.isLibrary();
  if (!IsLibrary && !Info->Resources.empty())
    return !Info->Resources.front().Name.empty();
  Expected<TypeAnnotations> Annotations = TypeAnnotations::read(M);
  if (!Annotations)
    return Annotations.takeError();
  return !Annotations->Structs.empty() ||
         (!Annotations->Functions.empty() && !keepsFunctionAnnotations(*Info));
}

/// Moves into \p M what only STAT has: names, annotations in full, and the root
/// signatures of an old library's entries.
static Error foldReflection(Module &M, ShaderInfo &Info,
                            const Module &Reflection) {
  Expected<ShaderInfo> Full = ShaderInfo::read(Reflection);
  if (!Full)
    return Full.takeError();
  Expected<TypeAnnotations> Annotations = TypeAnnotations::read(Reflection);
  if (!Annotations)
    return Annotations.takeError();

  auto IsSame = [](const Resource &A, const Resource &B) {
    return A.Class == B.Class && A.Id == B.Id;
  };
  if (!std::equal(Info.Resources.begin(), Info.Resources.end(),
                  Full->Resources.begin(), Full->Resources.end(), IsSame) ||
      Info.Exported.size() != Full->Exported.size())
    return makeError("it describes another shader than the DXIL part");
  for (auto [R, Named] : zip(Info.Resources, Full->Resources))
    R.Name = Named.Name;
  for (auto [Entry, Other] : zip(Info.Exported, Full->Exported))
    if (Metadata *Root =
            TagList(M.getContext(), Other.Tags).get(RootSignatureTag))
      Entry.Tags = TagList(M.getContext(), Entry.Tags)
                       .set(RootSignatureTag, Root)
                       .node();

  for (auto [Declared, Node] : Annotations->Functions.takeVector()) {
    Function *F = M.getFunction(Declared->getName());
    if (F && F->getFunctionType() == Declared->getFunctionType())
      Annotations->Functions.insert({F, Node});
  }
  Annotations->write(M);
  TypedFields Known = getTypedFields(M);
  for (const auto &[Struct, Fields] : getTypedFields(Reflection))
    if (!Known.contains(Struct))
      setTypedFields(M, Struct, Fields);
  return Error::success();
}

namespace {
class ContainerReader {
public:
  ContainerReader(const Container &C, const Program &Main, LLVMContext &Context)
      : C(C), Main(Main), Context(Context) {}

  Expected<std::unique_ptr<Module>> read(bool IsLazy);

private:
  Error readHashAndName();
  Error readReflection(Module &M, ShaderInfo &Info);
  Error readRemainingParts(Module &M, ShaderInfo &Info);

  const Container &C;
  const Program &Main;
  LLVMContext &Context;
  ContainerLayout Layout;
  CarriedParts Carried;
};
} // namespace

Error ContainerReader::readHashAndName() {
  std::optional<ShaderHash> Hash;
  if (const Part *P = C.find(HashPart)) {
    if (Error E = ShaderHash::parse(*P).moveInto(Hash))
      return E;
    Layout.HashIncludesSource = Hash->IncludesSource;
    // Without a digest, this is all that shows damage to the bitcode.
    if (C.Signing != DigestKind::Signed && !Hash->IncludesSource &&
        C.find(ProgramPart) &&
        ShaderHash::compute(Main.Bitcode, false).Value != Hash->Value)
      return C.find(ProgramPart)
          ->corrupted(0, "the program does not match the HASH part\n"
                         "note: if it was edited on purpose, remove that part");
  }

  const Part *P = C.find(DebugNamePart);
  Layout.DebugNamePart = P;
  if (!P)
    return Error::success();
  Expected<StringRef> Name = parseDebugName(*P);
  if (!Name)
    return Name.takeError();
  if (!Hash)
    Hash = ShaderHash::compute(Main.Bitcode, false);
  if (*Name != Hash->getDebugName())
    Carried.Parts.push_back(*P);
  return Error::success();
}

Error ContainerReader::readReflection(Module &M, ShaderInfo &Info) {
  std::unique_ptr<Module> Stripped;
  if (C.find(DebugProgramPart) && C.find(ProgramPart))
    if (Error E = readProgram(*C.find(ProgramPart), Context, /*IsLazy=*/true)
                      .moveInto(Stripped))
      return E;
  if (Error E = hasReflection(Stripped ? *Stripped : M)
                    .moveInto(Layout.ReflectionInProgram))
    return E;

  const Part *P = C.find(ReflectionPart);
  Layout.ReflectionPart = P;
  // lib_6_x has all of it in the program.
  if (!P || Info.Model.isOffline())
    return Error::success();
  auto Reflection = readProgram(*P, Context, /*IsLazy=*/true);
  if (!Reflection)
    return Reflection.takeError();
  return addContext(formatv("part {0} at byte {1}", P->Name, P->Offset),
                    foldReflection(M, Info, **Reflection));
}

Error ContainerReader::readRemainingParts(Module &M, ShaderInfo &Info) {
  for (const Part &P : C.Parts) {
    if (P.Name == RuntimeDataPart) {
      Expected<std::vector<Subobject>> Subobjects = parseSubobjects(P);
      if (!Subobjects)
        return Subobjects.takeError();
      if (!Subobjects->empty())
        writeSubobjects(M, *Subobjects);
    } else if (P.Name == RootSignaturePart) {
      Info.RootSignature = P.Bytes;
    } else if (P.Name == CompilerVersionPart || !isCompilerPart(P.Name)) {
      Carried.Parts.push_back(P);
    }
  }
  return Error::success();
}

Expected<std::unique_ptr<Module>> ContainerReader::read(bool IsLazy) {
  if (Error E = readHashAndName())
    return E;
  const Part *Debug = C.find(DebugProgramPart);
  auto M = readProgram(Debug ? *Debug : *C.find(ProgramPart), Context, IsLazy);
  if (!M)
    return M;
  Expected<ShaderInfo> Info = ShaderInfo::read(**M);
  if (!Info)
    return Info.takeError();
  if (Error E = readReflection(**M, *Info))
    return E;
  if (Error E = readRemainingParts(**M, *Info))
    return E;
  Info->write(**M);

  Layout.DebugInfoPart = Debug;
  Layout.Signed = C.Signing != DigestKind::Unsigned;
  Layout.Bypass = C.Signing == DigestKind::Bypass;
  Carried.Layout = Layout;
  Carried.write(**M);
  return M;
}

static Expected<std::unique_ptr<Module>>
readContainer(StringRef Bytes, LLVMContext &Context, bool IsLazy) {
  // A newer model is the better thing to report, whatever the digest says.
  Expected<Container> C = Container::parse(Bytes, [](const Container &Whole) {
    Expected<Program> Main = getProgram(Whole);
    return Main ? checkModel(*Main) : Main.takeError();
  });
  if (!C)
    return C.takeError();
  return ContainerReader(*C, cantFail(getProgram(*C)), Context).read(IsLazy);
}

Expected<std::unique_ptr<Module>>
dxc::readContainerModule(StringRef Bytes, LLVMContext &Context) {
  return readContainer(Bytes, Context, /*IsLazy=*/false);
}

Expected<std::unique_ptr<Module>>
dxc::readLazyContainerModule(StringRef Bytes, LLVMContext &Context) {
  return readContainer(Bytes, Context, /*IsLazy=*/true);
}
