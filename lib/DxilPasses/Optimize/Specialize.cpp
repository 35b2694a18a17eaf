#include "DxilPasses/Optimize/Specialize.h"
#include "DXIL/Diagnostics.h"
#include "DXIL/ShaderInfo.h"
#include "DXIL/TypeAnnotations.h"
#include "DxilAnalysis/Handles.h"
#include "DxilPasses/Optimize/Optimize.h"
#include "Support/Error.h"
#include "Support/NearMatches.h"
#include "dxc/DXIL/OpCall.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/IR/InstIterator.h"

#include <map>

using namespace llvm;
using namespace dxc;

namespace {
/// A scalar or a vector in a cbuffer.
struct Member {
  const Resource *Buffer;
  /// Buffer.member, with the members of structs between.
  std::string Path;
  uint32_t Offset;
  ComponentType Component;
  /// Of a component as the buffer holds it.
  Type *Scalar;
  unsigned Count;

  std::string describeType() const;
};

/// The bytes that were set, by buffer and offset.
using KnownBytes = std::map<std::pair<const Resource *, uint64_t>, uint8_t>;
} // namespace

static bool isSigned(ComponentType T) {
  return is_contained(
      {ComponentType::I16, ComponentType::I32, ComponentType::I64}, T);
}

std::string Member::describeType() const {
  std::string Name = getComponentInfo(Component).HlslName.str();
  return Count == 1 ? Name : Name + utostr(Count);
}

/// \p T as a cbuffer holds it: bools and minimum precision take 32 bits.
static Type *getStoredType(Type *T, const DataLayout &Layout) {
  if (T->getScalarSizeInBits() >= 32 ||
      (T->getScalarSizeInBits() == 16 && Layout.getTypeAllocSize(T) == 2))
    return T;
  return T->isHalfTy() ? Type::getFloatTy(T->getContext())
                       : Type::getInt32Ty(T->getContext());
}

static void listMembers(const Module &M, const TypeAnnotations &Annotations,
                        const Resource &Buffer, Type *T,
                        const std::string &Path, uint32_t Offset,
                        std::vector<Member> &Members) {
  constexpr size_t MostMembers = 1 << 16;
  const StructAnnotation *Struct = Annotations.find(T);
  if (!Struct || Members.size() > MostMembers)
    return;
  for (auto [Field, FieldType] : zip(Struct->Fields, T->subtypes())) {
    // ConstantBuffer<T> wraps T in a struct with a member of its own name.
    std::string Name = FieldType->isStructTy() && Field.Name == Path
                           ? Path
                           : Path + "." + Field.Name.str();
    Type *Scalar = FieldType->getScalarType();
    auto *Vector = dyn_cast<FixedVectorType>(FieldType);
    if (Field.Matrix || Field.HasBitFields)
      continue;
    if (Scalar->isIntegerTy() || Scalar->isFloatingPointTy())
      Members.push_back({&Buffer, Name, Offset + Field.Offset, Field.Type,
                         getStoredType(Scalar, M.getDataLayout()),
                         Vector ? Vector->getNumElements() : 1});
    else
      listMembers(M, Annotations, Buffer, FieldType, Name,
                  Offset + Field.Offset, Members);
  }
}

static std::string listCandidates(ArrayRef<Member> Members, StringRef Name) {
  if (Members.empty())
    return "the shader uses no cbuffer with such members, or its reflection "
           "was stripped";
  constexpr size_t MostListed = 32;
  auto Paths = to_vector<16>(
      map_range(Members, [](const Member &M) { return StringRef(M.Path); }));
  SmallVector<std::string, 16> Described;
  for (StringRef Path : findNearest(Name, Paths, MostListed))
    Described.push_back(
        Members[find(Paths, Path) - Paths.begin()].describeType() + " " +
        Path.str());
  return "the candidates are " + join(Described, ", ") +
         (Members.size() > MostListed ? ", and more" : "");
}

static Expected<const Member *> findMember(ArrayRef<Member> Members,
                                           StringRef Name) {
  SmallVector<const Member *, 2> Found;
  for (const Member &M : Members) {
    if (M.Path == Name)
      return &M;
    if (StringRef(M.Path).split('.').second == Name)
      Found.push_back(&M);
  }
  if (Found.size() > 1)
    return makeError(
        "'{0}' is in more than one cbuffer\nnote: write {1} or {2}", Name,
        Found[0]->Path, Found[1]->Path);
  if (Found.empty())
    return makeError("no cbuffer has a scalar or vector '{0}'\nnote: {1}", Name,
                     listCandidates(Members, Name));
  return Found[0];
}

static std::optional<APInt> parseComponent(const Member &M, StringRef Text) {
  unsigned Bits = M.Scalar->getScalarSizeInBits();
  if (M.Component == ComponentType::I1) {
    if (!is_contained({"true", "false", "1", "0"}, Text))
      return std::nullopt;
    return APInt(Bits, Text == "true" || Text == "1");
  }
  if (M.Scalar->isFloatingPointTy()) {
    if (!Text.ends_with("inf"))
      Text.consume_back("f");
    APFloat Real(M.Scalar->getFltSemantics());
    std::optional<APFloat::opStatus> Status = expectedToOptional(
        Real.convertFromString(Text, RoundingMode::NearestTiesToEven));
    if (!Status || *Status & APFloat::opOverflow)
      return std::nullopt;
    return Real.bitcastToAPInt();
  }
  int64_t Signed = 0;
  uint64_t Unsigned = 0;
  if (isSigned(M.Component) && !Text.getAsInteger(0, Signed) &&
      isIntN(Bits, Signed))
    return APInt(Bits, Signed, /*isSigned=*/true);
  Text.consume_back("u");
  if (!isSigned(M.Component) && !Text.getAsInteger(0, Unsigned) &&
      isUIntN(Bits, Unsigned))
    return APInt(Bits, Unsigned);
  return std::nullopt;
}

static Error applySetting(ArrayRef<Member> Members, StringRef Setting,
                          KnownBytes &Bytes) {
  auto [Name, Value] = Setting.split('=');
  if (Value.trim().empty())
    return makeError("a value is missing\nnote: write NAME=VALUE");
  Expected<const Member *> Found = findMember(Members, Name.trim());
  if (!Found)
    return Found.takeError();
  const Member &M = **Found;

  SmallVector<StringRef, 4> Components;
  Value.trim(" (){}").split(Components, ',');
  uint64_t Offset = M.Offset;
  for (StringRef Text : Components) {
    std::optional<APInt> Bits = parseComponent(M, Text.trim());
    if (!Bits || Components.size() != M.Count)
      return makeError("'{0}' is not a value for {1}, a {2}\nnote: {3}", Value,
                       M.Path, M.describeType(), listCandidates(Members, Name));
    for (unsigned Bit = 0; Bit < Bits->getBitWidth(); Bit += 8)
      Bytes[{M.Buffer, Offset++}] = Bits->extractBitsAsZExtValue(8, Bit);
  }
  return Error::success();
}

/// The value of type \p T at \p Offset, if all of its bytes were set.
static Constant *readBytes(const KnownBytes &Bytes, const Resource *Buffer,
                           uint64_t Offset, Type *T, const DataLayout &Layout) {
  if (!T->isIntegerTy() && !T->isFloatingPointTy())
    return nullptr;
  Type *Stored = getStoredType(T, Layout);
  APInt Bits(Stored->getScalarSizeInBits(), 0);
  for (unsigned Bit = 0; Bit + 8 <= Bits.getBitWidth(); Bit += 8) {
    auto Byte = Bytes.find({Buffer, Offset + Bit / 8});
    if (Byte == Bytes.end())
      return nullptr;
    Bits.insertBits(Byte->second, Bit, 8);
  }
  Constant *Value =
      ConstantExpr::getBitCast(ConstantInt::get(T->getContext(), Bits), Stored);
  if (Stored == T)
    return Value;
  return ConstantFoldCastOperand(T->isHalfTy() ? Instruction::FPTrunc
                                               : Instruction::Trunc,
                                 Value, T, Layout);
}

/// The constant that \p I reads from a cbuffer, or null.
static Constant *getSetValue(const Instruction &I, const HandleTracer &Handles,
                             const KnownBytes &Bytes) {
  constexpr unsigned RowBytes = 16;
  const auto *Extract = dyn_cast<ExtractValueInst>(&I);
  const Value *Read = Extract ? Extract->getAggregateOperand() : &I;
  auto Load = OpCall::match(Read, Extract ? OpCode::CBufferLoadLegacy
                                          : OpCode::CBufferLoad);
  if (!Load)
    return nullptr;
  const auto *Place = dyn_cast<ConstantInt>(Load->coordinate());
  if (!Place)
    return nullptr;
  uint64_t Offset = Place->getLimitedValue(UINT32_MAX);
  if (Extract)
    Offset = Offset * RowBytes + Extract->getIndices()[0] * RowBytes /
                                     Read->getType()->getNumContainedTypes();
  return readBytes(Bytes, Handles.trace(Load->resource()).Declared, Offset,
                   I.getType(), I.getDataLayout());
}

Expected<bool> dxc::specialize(Module &M, ArrayRef<std::string> Settings) {
  if (Settings.empty())
    return false;
  Expected<ShaderInfo> Info = ShaderInfo::read(M);
  if (!Info)
    return Info.takeError();
  Expected<TypeAnnotations> Annotations = TypeAnnotations::read(M);
  if (!Annotations)
    return Annotations.takeError();
  std::vector<Member> Members;
  for (const Resource &Buffer : Info->Resources)
    if (Buffer.Properties.Kind == ResourceKind::CBuffer && Buffer.Count == 1)
      listMembers(M, *Annotations, Buffer, Buffer.getStructType(),
                  Buffer.Name.str(), 0, Members);
  KnownBytes Bytes;
  for (const std::string &Setting : Settings)
    if (Error E = applySetting(Members, Setting, Bytes))
      return addContext("cannot set " + Setting, std::move(E));

  HandleTracer Handles(Info->Resources);
  bool Changed = false;
  for (Function &F : M)
    for (Instruction &I : make_early_inc_range(instructions(F)))
      if (Constant *Value = getSetValue(I, Handles, Bytes)) {
        I.replaceAllUsesWith(Value);
        I.eraseFromParent();
        Changed = true;
      }
  return Changed;
}

SpecializePass::SpecializePass(ArrayRef<std::string> Arguments) {
  for (const std::string &Argument : Arguments)
    if (Settings.empty() || StringRef(Argument).contains('='))
      Settings.push_back(Argument);
    else
      Settings.back() += "," + Argument;
}

PreservedAnalyses SpecializePass::run(Module &M,
                                      ModuleAnalysisManager &Analyses) {
  bool Changed = false;
  if (report(M.getContext(), specialize(M, Settings).moveInto(Changed)) ||
      !Changed)
    return PreservedAnalyses::all();
  Analyses.invalidate(M, PreservedAnalyses::none());
  OptimizePass().run(M, Analyses);
  return PreservedAnalyses::none();
}
