#include "DxilIO/Parts/Reflection.h"

#include "DXIL/ShaderFlags.h"
#include "DxilAnalysis/BufferMembers.h"
#include "DxilContainer/RuntimeData.h"
#include "DxilIO/Parts/Bindings.h"
#include "DxilIO/Parts/LibraryData.h"
#include "DxilIO/Parts/SignatureParts.h"
#include "Support/Error.h"
#include "Support/Json.h"

using namespace llvm;
using namespace dxc;

/// D3D_SHADER_REQUIRES_*. They are SFI0's bits, but for one, and without RDAT's
/// hints about the stages that may call a function.
static uint64_t getRequiresFlags(uint64_t Features, uint64_t EntryFlags) {
  constexpr uint64_t EarlyDepthStencil = 2, Hints = ~uint64_t(0) << 40;
  return (Features & ~EarlyDepthStencil & ~Hints) |
         (EntryFlags & flag::EarlyDepthStencil ? EarlyDepthStencil : 0);
}

static void printSignature(const ShaderInfo &Shader, SignatureKind Kind,
                           StringRef Key, json::OStream &J) {
  printObjects(
      J, Key, getSignatureRows(Shader, Kind), [&](const SignatureRow &Row) {
        const SignatureElement &E = *Row.Element;
        bool IsMinPrecision = !(Shader.Main.Flags & flag::NativeLowPrecision);
        J.attribute("semantic", toUnicode(E.Name));
        J.attribute("index", Row.SemanticIndex);
        J.attribute("systemValue", Row.Value.Number);
        J.attribute("type", getHlslName(E.Type, IsMinPrecision));
        J.attribute("register", Row.Register == UINT32_MAX
                                    ? json::Value(nullptr)
                                    : Row.Register);
        J.attribute("mask", Row.Mask);
        J.attribute("usedMask", Row.UsedMask);
        J.attribute("stream", E.Stream);
      });
}

static void printEntry(const ShaderInfo &Info, const EntryPoint &Entry,
                       json::OStream &J) {
  J.attribute("name", toUnicode(getUnmangledName(Entry.Name)));
  J.attribute("stage", getStageName(Entry.Kind));
  const EntryProperties &P = Entry.Properties;
  if (P.NumThreads[0])
    J.attribute("threads", json::Array(P.NumThreads));
  const std::pair<StringRef, uint32_t> Numbers[] = {
      {"minWaveSize", P.MinWaveSize},
      {"maxWaveSize", P.MaxWaveSize},
      {"preferredWaveSize", P.PreferredWaveSize},
      {"payloadSize", P.PayloadSize},
      {"attributeSize", P.AttributeSize},
      {"inputPrimitive", P.InputPrimitive},
      {"outputTopology", P.OutputTopology},
      {"maxVertices", P.MaxVertices},
      {"maxPrimitives", P.MaxPrimitives},
      {"instances", P.Instances},
      {"inputControlPoints", P.InputControlPoints},
      {"outputControlPoints", P.OutputControlPoints},
      {"domain", uint32_t(P.Domain)},
      {"partitioning", P.Partitioning},
      {"outputPrimitive", P.TessellatorOutput}};
  for (auto [Key, Value] : Numbers)
    if (Value)
      J.attribute(Key, Value);
  if (Entry.Kind == Stage::Pixel)
    J.attribute("runsPerSample", Entry.IO[InputSignature].runsPerSample());

  ShaderInfo Alone{Info.Model, Info.Validator, Entry};
  Alone.Main.Flags |= Info.Main.Flags;
  printSignature(Alone, InputSignature, "inputs", J);
  printSignature(Alone, OutputSignature, "outputs", J);
  if (!Entry.IO[PatchSignature].empty())
    printSignature(Alone, PatchSignature,
                   Entry.Kind == Stage::Mesh ? "primitives" : "patchConstants",
                   J);
}

namespace {
class ResourcePrinter {
public:
  ResourcePrinter(const DataLayout &DL, const TypeAnnotations &Annotations,
                  json::OStream &J)
      : DL(DL), Annotations(Annotations), J(J) {}

  void print(const Resource &R);

  /// Structs that nest can have exponentially many members.
  static constexpr size_t MostMembers = 1 << 20;
  size_t Members = 0;

private:
  void printMember(BufferMembers &Buffer, const BufferMember &Member);
  void printContents(const Resource &R);

  const DataLayout &DL;
  const TypeAnnotations &Annotations;
  json::OStream &J;
};
} // namespace

void ResourcePrinter::printMember(BufferMembers &Buffer,
                                  const BufferMember &Member) {
  static constexpr StringLiteral Kinds[] = {"scalar", "vector", "matrix",
                                            "struct", "object"};
  J.attribute("type", toUnicode(Member.describeElement()));
  J.attribute("kind", Kinds[Member.Kind]);
  J.attribute("offset", Member.Offset);
  J.attribute("size", Member.getSize());
  if (!Member.Extents.empty()) {
    J.attribute("elements", json::Array(Member.Extents));
    J.attribute("stride", Member.Stride);
  }
  if (Member.Kind == BufferMember::Matrix) {
    J.attribute("rowMajor", Member.IsRowMajor);
    J.attribute("rows", Member.Rows);
  }
  if (Member.Kind == BufferMember::Matrix ||
      Member.Kind == BufferMember::Vector)
    J.attribute("columns", Member.Columns);
  if (Member.hasBitFields())
    J.attribute("bitFields", json::Array(Member.Annotation->BitFieldWidths));
  if (Member.Kind == BufferMember::Struct && Members <= MostMembers)
    printObjects(J, "members", Buffer.getMembers(Member),
                 [&](const BufferMember &Inner) {
                   ++Members;
                   J.attribute("name", toUnicode(Inner.Name));
                   printMember(Buffer, Inner);
                 });
}

void ResourcePrinter::printContents(const Resource &R) {
  BufferMembers Buffer(R, Annotations, DL);
  std::optional<BufferMember> Contents = Buffer.getContents();
  if (!Contents && R.Class == ResourceClass::CBuffer)
    J.attribute("size", alignTo(R.Properties.Size, CBufferRowBytes));
  if (!Contents)
    return;
  if (R.Properties.Kind == ResourceKind::StructuredBuffer)
    return J.attributeObject("element",
                             [&] { printMember(Buffer, *Contents); });
  std::vector<BufferMember> Variables = Buffer.getMembers(*Contents);
  J.attribute("size", alignTo(Contents->getSize(), CBufferRowBytes));
  printObjects(J, "members", Variables, [&](const BufferMember &Variable) {
    J.attribute("name", toUnicode(Variable.Name));
    // An only member has no mark.
    J.attribute("used", Variables.size() == 1 || Variable.Annotation->IsUsed);
    printMember(Buffer, Variable);
  });
}

void ResourcePrinter::print(const Resource &R) {
  const ResourceProperties &P = R.Properties;
  Binding::of(R).print(J);
  J.attribute("id", R.Id);
  J.attribute("type", P.describe());
  ResourceProperties Bare{P.Kind};
  J.attribute("kind", StringRef(Bare.describe()).split('<').first);
  if (P.isTyped()) {
    J.attribute("component", getComponentInfo(P.Element).Name);
    J.attribute("components", P.ElementCount);
  }
  if (P.isMultisampled())
    J.attribute("samples", P.SampleCount);
  if (P.Kind == ResourceKind::Sampler)
    J.attribute("comparison", P.IsComparisonSampler);
  if (P.Kind == ResourceKind::StructuredBuffer) {
    J.attribute("stride", P.Stride);
    J.attribute("counter", P.HasCounter);
  }
  if (is_contained({ResourceKind::CBuffer, ResourceKind::TBuffer,
                    ResourceKind::StructuredBuffer},
                   P.Kind))
    printContents(R);
}

static Error printExports(const Part &LibraryData, const ShaderInfo &Info,
                          json::OStream &J) {
  // The words of RDAT's records.
  enum { ResourceName = 6, ResourceWords };
  enum {
    Symbol,
    Name,
    Resources,
    Imports,
    Kind,
    FeaturesLow = 7,
    FeaturesHigh,
    Target = 10,
    FunctionWords
  };
  RuntimeDataReader Data(LibraryData);
  auto Bindings = Data.getRecords(RuntimeSection::Resources, ResourceWords);
  auto Functions = Data.getRecords(RuntimeSection::Functions, FunctionWords);
  StringMap<uint64_t> EntryFlags;
  for (const EntryPoint &Entry : Info.Exported)
    EntryFlags[Entry.Name] = Entry.Flags;

  bool IsSound = true;
  auto Text = [&](uint32_t At) { return toUnicode(Data.getString(At)); };
  printObjects(J, "exports", Functions, [&](ArrayRef<uint32_t> F) {
    IsSound &= F[Kind] <= uint32_t(Stage::Node);
    J.attribute("name", Text(F[Name]));
    J.attribute("symbol", Text(F[Symbol]));
    J.attribute("stage", IsSound ? getStageName(Stage(F[Kind])) : "");
    J.attribute("minimumModel",
                formatv("{0}.{1}", F[Target] >> 4 & 15, F[Target] & 15));
    J.attribute("requiresFlags",
                getRequiresFlags(Make_64(F[FeaturesHigh], F[FeaturesLow]),
                                 EntryFlags.lookup(Data.getString(F[Symbol]))));
    J.attributeArray("resources", [&] {
      for (uint32_t Index : Data.getArray(F[Resources]))
        if (IsSound &= Index < Bindings.size(); IsSound)
          J.value(Text(Bindings[Index][ResourceName]));
    });
    J.attributeArray("imports", [&] {
      for (uint32_t Import : Data.getArray(F[Imports]))
        J.value(Text(Import));
    });
  });
  if (Error E = Data.takeError(); E || IsSound)
    return E;
  return LibraryData.corrupted(0,
                               "a function has an unknown stage or resource");
}

Error dxc::printReflection(const Module &M, const ShaderInfo &Info,
                           const Part *LibraryData, json::OStream &J) {
  Expected<TypeAnnotations> Annotations = TypeAnnotations::read(M);
  if (!Annotations)
    return Annotations.takeError();
  uint64_t Flags = Info.Main.Flags;
  printObjects(J, "entryPoints", Info.getShaders(),
               [&](const EntryPoint &Entry) { printEntry(Info, Entry, J); });
  J.attribute("features", json::Array(describeFeatures(Flags)));
  J.attribute("requiresFlags", getRequiresFlags(getFeatures(Flags), Flags));

  ResourcePrinter Resources(M.getDataLayout(), *Annotations, J);
  printObjects(J, "resources", inBindingOrder(Info.Resources),
               [&](const Resource *R) { Resources.print(*R); });
  if (Resources.Members > ResourcePrinter::MostMembers)
    return makeError("the buffers have more than {0} members",
                     ResourcePrinter::MostMembers);
  printObjects(J, "settable",
               listSettable(Info.Resources, *Annotations, M.getDataLayout()),
               [&](const SettableMember &Member) {
                 J.attribute("name", toUnicode(Member.Path));
                 J.attribute("type", Member.Type);
               });

  if (!Info.Model.isLibrary())
    return Error::success();
  if (LibraryData)
    return printExports(*LibraryData, Info, J);
  Expected<std::string> Derived = writeLibraryData(M, Info);
  if (!Derived)
    return Derived.takeError();
  return printExports({RuntimeDataPart, *Derived}, Info, J);
}
