#include "DxilIO/Parts/Info.h"

#include "DXIL/Guards.h"
#include "DXIL/ImportedForm.h"
#include "DXIL/ShaderFlags.h"
#include "DXIL/TargetTypes.h"
#include "DxilAnalysis/Counters.h"
#include "DxilContainer/Program.h"
#include "DxilIO/Bitcode.h"
#include "DxilIO/Parts/BufferLayout.h"
#include "DxilIO/Parts/Reflection.h"
#include "Support/Error.h"
#include "Support/Json.h"

#include "dxc/DXIL/Types.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/Support/Endian.h"

#include <map>

using namespace llvm;
using namespace dxc;

constexpr int JsonVersion = 1;

namespace {
struct Report {
  const Module &M;
  std::optional<Container> File;
  /// False for a file of -Fre, which has parts but no digest, and whose module
  /// is written for no validator.
  bool HasCode = true;
  /// Not set for a fragment of a module.
  std::optional<ShaderInfo> Info;
  SmallVector<TargetType, 8> Matrices;
  uint64_t Instructions = 0;
  std::map<StringRef, uint64_t> Ops, Counters;
};
} // namespace

uint64_t dxc::countInstructions(const Module &M) {
  uint64_t Count = 0;
  for (const Function &F : M)
    Count += count_if(instructions(F), [](const Instruction &I) {
      return !isa<CallInst, FreezeInst>(I) ||
             (!getNonUniformIndex(&I) && !isIdentityGuard(I));
    });
  return Count;
}

/// Names and numbers take turns in \p Node.
static std::map<StringRef, uint64_t> readCounters(const MDNode *Node) {
  std::map<StringRef, uint64_t> Counters;
  for (unsigned I = 0; Node && I + 1 < Node->getNumOperands(); I += 2)
    if (auto *Name = dyn_cast_or_null<MDString>(Node->getOperand(I)))
      if (auto *Count = mdconst::dyn_extract_or_null<ConstantInt>(
              Node->getOperand(I + 1)))
        Counters[Name->getString()] = Count->getLimitedValue();
  return Counters;
}

static Error gather(Report &R) {
  const Module &M = R.M;
  if (M.getNamedMetadata(EntryPointsMetadata))
    if (Error E = ShaderInfo::read(M).moveInto(R.Info))
      return E;
  if (Error E = getTargetTypes(M).moveInto(R.Matrices))
    return E;
  if (!R.HasCode) {
    if (const NamedMDNode *List = M.getNamedMetadata(CountersMetadata))
      for (const MDNode *Node : List->operands())
        R.Counters = readCounters(Node);
    R.Instructions = R.Counters["insts"];
    return Error::success();
  }
  R.Instructions = countInstructions(M);
  R.Counters = readCounters(makeCountersNode(M, R.Instructions));
  for (const Function &F : M)
    for (const Instruction &I : instructions(F))
      if (const OpInfo *Op = getOpInfo(&I))
        ++R.Ops[Op->Name];
  return Error::success();
}

static StringRef getDigestName(DigestKind Kind) {
  static constexpr StringLiteral Names[] = {"unsigned", "bypass", "preview",
                                            "signed"};
  return Names[size_t(Kind)];
}

static std::string getName(ArrayRef<StringRef> Names, uint32_t Number) {
  return Number < Names.size() ? Names[Number].str() : std::to_string(Number);
}
static std::string getUse(const TargetType &T) {
  return getName({"A", "B", "Accumulator"}, T.Use);
}
static std::string getScope(const TargetType &T) {
  return getName({"Thread", "Wave", "ThreadGroup"}, T.Scope);
}
static StringRef getComponent(const TargetType &T) {
  return getComponentInfo(ComponentType(std::min(T.Component, 255U))).Name;
}

static void printShaderText(const Report &R, raw_ostream &OS) {
  const ShaderInfo &Info = *R.Info;
  OS << "profile: " << Info.Model.getProfile() << '\n'
     << "stage: " << getStageName(Info.Model.Kind) << '\n';
  if (R.HasCode)
    OS << "validator: " << Info.Validator << '\n';
  OS << "entry points: " << Info.getShaders().size() << '\n';
  for (const EntryPoint &Entry : Info.getShaders())
    OS << formatv("  {0,-24} {1}\n",
                  toCommentText(getUnmangledName(Entry.Name)),
                  getStageName(Entry.Kind));
  SmallVector<StringRef, 8> Features = describeFeatures(Info.Main.Flags);
  OS << "features: " << Features.size() << '\n';
  for (StringRef Feature : Features)
    OS << "  " << Feature << '\n';
  OS << "resources: " << Info.Resources.size() << '\n';
  for (const Resource *R : inBindingOrder(Info.Resources)) {
    OS << formatv("  {0,-24} {1,-12} {2}", toCommentText(R->Name),
                  R->describeRegister(), R->Properties.describe());
    if (R->Count == Resource::Unbounded)
      OS << "[]";
    else if (R->Count != 1)
      OS << '[' << R->Count << ']';
    OS << '\n';
  }
}

static void printText(const Report &R, raw_ostream &OS) {
  if (R.File) {
    if (R.HasCode)
      OS << "digest: " << getDigestName(R.File->Signing) << '\n';
    OS << "parts: " << R.File->Parts.size() << '\n';
    for (const Part &P : R.File->Parts)
      OS << formatv("  {0} {1,8} bytes\n", toCommentText(P.Name),
                    P.Bytes.size());
  }
  if (R.Info)
    printShaderText(R, OS);
  OS << "matrix types: " << R.Matrices.size() << '\n';
  for (const TargetType &T : R.Matrices)
    OS << formatv("  {0,-36} {1} {2}x{3}, use {4}, scope {5}\n",
                  toCommentText(getObjectName(T.Type)), getComponent(T), T.Rows,
                  T.Columns, getUse(T), getScope(T));
  OS << "instructions: " << R.Instructions << '\n';
  if (R.HasCode)
    OS << "ops: " << sum_of(make_second_range(R.Ops), uint64_t(0)) << '\n';
  for (auto [Name, Count] : R.Ops)
    OS << formatv("  {0,-36} {1}\n", Name, Count);
}

static Error printShaderJson(const Report &R, json::OStream &J) {
  const ShaderInfo &Info = *R.Info;
  J.attribute("profile", Info.Model.getProfile());
  J.attribute("stage", getStageName(Info.Model.Kind));
  if (R.HasCode)
    J.attribute("validator", Info.Validator.getAsString());
  return printReflection(R.M, Info,
                         R.File ? R.File->find(RuntimeDataPart) : nullptr, J);
}

static Error printJson(const Report &R, json::OStream &J) {
  J.attribute("version", JsonVersion);
  if (R.File) {
    if (R.HasCode)
      J.attribute("digest", getDigestName(R.File->Signing));
    printObjects(J, "parts", R.File->Parts, [&](const Part &P) {
      J.attribute("name", toUnicode(P.Name));
      J.attribute("size", P.Bytes.size());
    });
  }
  if (Error E = R.Info ? printShaderJson(R, J) : Error::success())
    return E;
  printObjects(J, "matrixTypes", R.Matrices, [&](const TargetType &T) {
    J.attribute("name", toUnicode(getObjectName(T.Type)));
    J.attribute("component", getComponent(T));
    J.attribute("rows", T.Rows);
    J.attribute("columns", T.Columns);
    J.attribute("use", getUse(T));
    J.attribute("scope", getScope(T));
  });
  J.attribute("instructions", R.Instructions);
  auto PrintCounts = [&](StringRef Key, const auto &Counts) {
    J.attributeObject(Key, [&] {
      for (auto [Name, Count] : Counts)
        J.attribute(toUnicode(Name), Count);
    });
  };
  PrintCounts("statistics", R.Counters);
  if (R.HasCode)
    PrintCounts("ops", R.Ops);
  return Error::success();
}

static Error print(Report &R, bool Json, raw_ostream &OS) {
  if (Error E = gather(R))
    return E;
  if (!Json) {
    printText(R, OS);
    return Error::success();
  }
  json::OStream J(OS, /*IndentSize=*/2);
  J.objectBegin();
  Error E = printJson(R, J);
  J.objectEnd();
  OS << '\n';
  return E;
}

Error dxc::printInfo(StringRef FileBytes, const Module &M, bool Json,
                     raw_ostream &OS) {
  Report R{M};
  if (FileBytes.starts_with(ContainerMagic))
    if (Error E = Container::parse(FileBytes).moveInto(R.File))
      return E;
  return print(R, Json, OS);
}

bool dxc::looksLikeReflection(StringRef Bytes) {
  return Bytes.starts_with(ReflectionPart);
}

/// Such a file has parts as a container does, without its header.
static Expected<Container> splitParts(StringRef Bytes) {
  constexpr size_t NameBytes = 4, HeaderBytes = 8;
  Container File;
  for (StringRef Rest = Bytes; !Rest.empty();) {
    size_t Size = Rest.size() < HeaderBytes
                      ? 0
                      : support::endian::read32le(Rest.data() + NameBytes);
    if (Rest.size() < HeaderBytes + Size)
      return makeError("this file of reflection is cut short\n"
                       "note: write it again with -Fre");
    File.Parts.push_back({Rest.take_front(NameBytes),
                          Rest.substr(HeaderBytes, Size),
                          uint32_t(Bytes.size() - Rest.size() + HeaderBytes)});
    Rest = Rest.drop_front(HeaderBytes + Size);
  }
  return File;
}

Error dxc::printReflectionInfo(StringRef Bytes, bool Json, raw_ostream &OS) {
  assert(looksLikeReflection(Bytes));
  Expected<Container> File = splitParts(Bytes);
  if (!File)
    return File.takeError();
  Expected<Program> Parsed = Program::parse(File->Parts.front());
  if (!Parsed)
    return Parsed.takeError();
  LLVMContext Context;
  auto M = readLazyDxilBitcode(Parsed->Bitcode, Context);
  if (!M)
    return M.takeError();
  Report R{**M, std::move(*File), /*HasCode=*/false};
  return print(R, Json, OS);
}
