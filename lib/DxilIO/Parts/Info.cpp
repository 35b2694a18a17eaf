#include "DxilIO/Parts/Info.h"

#include "DXIL/Guards.h"
#include "DXIL/ImportedForm.h"
#include "DXIL/ShaderFlags.h"
#include "DXIL/TargetTypes.h"
#include "DxilContainer/Container.h"
#include "DxilIO/Parts/BufferLayout.h"

#include "dxc/DXIL/Types.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

#include <map>

using namespace llvm;
using namespace dxc;

constexpr int JsonVersion = 1;

namespace {
struct Report {
  std::optional<Container> File;
  /// Not set for a fragment of a module.
  std::optional<ShaderInfo> Info;
  SmallVector<TargetType, 8> Matrices;
  uint64_t Instructions = 0;
  std::map<StringRef, uint64_t> Ops;
};
} // namespace

static Expected<Report> gather(StringRef FileBytes, const Module &M) {
  Report R;
  if (FileBytes.starts_with(ContainerMagic))
    if (Error E = Container::parse(FileBytes).moveInto(R.File))
      return E;
  if (M.getNamedMetadata(EntryPointsMetadata))
    if (Error E = ShaderInfo::read(M).moveInto(R.Info))
      return E;
  if (Error E = getTargetTypes(M).moveInto(R.Matrices))
    return E;
  for (const Function &F : M)
    for (const Instruction &I : instructions(F)) {
      R.Instructions += !getNonUniformIndex(&I) && !isIdentityGuard(I);
      if (const OpInfo *Op = getOpInfo(&I))
        ++R.Ops[Op->Name];
    }
  return R;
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

static void printShaderText(const ShaderInfo &Info, raw_ostream &OS) {
  OS << "profile: " << Info.Model.getProfile() << '\n'
     << "stage: " << getStageName(Info.Model.Kind) << '\n'
     << "validator: " << Info.Validator << '\n'
     << "entry points: " << Info.getShaders().size() << '\n';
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
    OS << "digest: " << getDigestName(R.File->Signing) << '\n'
       << "parts: " << R.File->Parts.size() << '\n';
    for (const Part &P : R.File->Parts)
      OS << formatv("  {0} {1,8} bytes\n", toCommentText(P.Name),
                    P.Bytes.size());
  }
  if (R.Info)
    printShaderText(*R.Info, OS);
  OS << "matrix types: " << R.Matrices.size() << '\n';
  for (const TargetType &T : R.Matrices)
    OS << formatv("  {0,-36} {1} {2}x{3}, use {4}, scope {5}\n",
                  toCommentText(getObjectName(T.Type)), getComponent(T), T.Rows,
                  T.Columns, getUse(T), getScope(T));
  OS << "instructions: " << R.Instructions << '\n'
     << "ops: " << sum_of(make_second_range(R.Ops), uint64_t(0)) << '\n';
  for (auto [Name, Count] : R.Ops)
    OS << formatv("  {0,-36} {1}\n", Name, Count);
}

/// Names are any bytes, and JSON has only Unicode.
static std::string toUnicode(StringRef Text) {
  return json::isUTF8(Text) ? Text.str() : json::fixUTF8(Text);
}

template <typename Range, typename Fn>
static void printObjects(json::OStream &J, StringRef Key, const Range &Items,
                         Fn Print) {
  J.attributeArray(Key, [&] {
    for (const auto &Item : Items)
      J.object([&] { Print(Item); });
  });
}

static void printShaderJson(const ShaderInfo &Info, json::OStream &J) {
  J.attribute("profile", Info.Model.getProfile());
  J.attribute("stage", getStageName(Info.Model.Kind));
  J.attribute("validator", Info.Validator.getAsString());
  printObjects(J, "entryPoints", Info.getShaders(), [&](const EntryPoint &E) {
    J.attribute("name", toUnicode(getUnmangledName(E.Name)));
    J.attribute("stage", getStageName(E.Kind));
  });
  J.attribute("features", json::Array(describeFeatures(Info.Main.Flags)));
  auto Number = [&](StringRef Key, uint32_t Value) {
    J.attribute(Key, Value == UINT32_MAX ? json::Value(nullptr) : Value);
  };
  printObjects(
      J, "resources", inBindingOrder(Info.Resources), [&](const Resource *R) {
        J.attribute("name", toUnicode(R->Name));
        J.attribute("class", getName({"SRV", "UAV", "CBuffer", "Sampler"},
                                     uint32_t(R->Class)));
        J.attribute("type", R->Properties.describe());
        Number("space", R->Space);
        Number("register", R->LowerBound);
        Number("count", R->Count);
      });
}

static void printJson(const Report &R, json::OStream &J) {
  J.attribute("version", JsonVersion);
  if (R.File) {
    J.attribute("digest", getDigestName(R.File->Signing));
    printObjects(J, "parts", R.File->Parts, [&](const Part &P) {
      J.attribute("name", toUnicode(P.Name));
      J.attribute("size", P.Bytes.size());
    });
  }
  if (R.Info)
    printShaderJson(*R.Info, J);
  printObjects(J, "matrixTypes", R.Matrices, [&](const TargetType &T) {
    J.attribute("name", toUnicode(getObjectName(T.Type)));
    J.attribute("component", getComponent(T));
    J.attribute("rows", T.Rows);
    J.attribute("columns", T.Columns);
    J.attribute("use", getUse(T));
    J.attribute("scope", getScope(T));
  });
  J.attribute("instructions", R.Instructions);
  J.attributeObject("ops", [&] {
    for (auto [Name, Count] : R.Ops)
      J.attribute(Name, Count);
  });
}

Error dxc::printInfo(StringRef FileBytes, const Module &M, bool Json,
                     raw_ostream &OS) {
  Expected<Report> R = gather(FileBytes, M);
  if (!R)
    return R.takeError();
  if (!Json) {
    printText(*R, OS);
    return Error::success();
  }
  json::OStream J(OS, /*IndentSize=*/2);
  J.object([&] { printJson(*R, J); });
  OS << '\n';
  return Error::success();
}
