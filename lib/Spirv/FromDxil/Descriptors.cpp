#include "Spirv/FromDxil/Descriptors.h"
#include "Support/Error.h"

using namespace llvm;

namespace dxc::vulkan {
using spv::Capability;
using spv::Decoration;
using spv::StorageClass;

/// Without a flag, b, t, u and s registers start this far apart.
constexpr uint32_t DefaultShiftStep = 1000;
/// From a buffer's binding to that of its counter.
constexpr uint32_t CounterShift = 2000;
constexpr uint32_t MaxConstantRows = 4096;

static Register registerOf(const Resource &R) {
  return {"tubs"[size_t(R.Class)], R.LowerBound, R.Space};
}

std::string describe(const Resource &R) {
  std::string Where = registerOf(R).str();
  return R.Name.empty() ? "resource " + Where
                        : formatv("resource '{0}' ({1})", R.Name, Where).str();
}

static std::pair<spv::Dim, unsigned> dimensionsOf(ResourceKind Kind) {
  switch (Kind) {
  case ResourceKind::TypedBuffer:
    return {spv::Dim::Buffer, 1};
  case ResourceKind::Texture1D:
  case ResourceKind::Texture1DArray:
    return {spv::Dim::Dim1D, 1};
  case ResourceKind::Texture3D:
    return {spv::Dim::Dim3D, 3};
  case ResourceKind::TextureCube:
  case ResourceKind::TextureCubeArray:
    return {spv::Dim::Cube, 3};
  default:
    return {spv::Dim::Dim2D, 2};
  }
}

ImageLayout ImageLayout::of(const Resource &R) {
  using C = ComponentType;
  const ResourceProperties &P = R.Properties;
  auto [Dim, Dimensions] = dimensionsOf(P.Kind);
  return {Dim,
          Dimensions,
          P.Kind >= ResourceKind::Texture1DArray &&
              P.Kind <= ResourceKind::TextureCubeArray,
          is_contained({C::I16, C::I32, C::I64}, P.Element),
          P.Element >= C::F16 && P.Element <= C::UNormF64,
          R.HasAtomic64Use};
}

Id ImageLayout::texelType(Emitter &E) const {
  return IsFloat ? E.floatType(32) : E.intType(IsWide ? 64 : 32, IsSigned);
}

static std::string defaultFormat(const Resource &R) {
  const ResourceProperties &P = R.Properties;
  if (!P.isTyped())
    return "";
  ImageLayout Layout = ImageLayout::of(R);
  StringRef Kind = Layout.IsFloat ? "f" : Layout.IsSigned ? "i" : "ui";
  if (Layout.IsWide)
    return ("r64" + Kind).str();
  unsigned Count = std::clamp(P.ElementCount, 1U, 4U);
  // A 64-bit component is stored as two words.
  if (StructType *Struct = R.HlslType ? R.getStructType() : nullptr)
    if (Struct->getNumElements() &&
        Struct->getElementType(0)->getScalarSizeInBits() == 64)
      Count = std::min(Count * 2, 4U);
  // Devices have three components only in buffers that are read.
  if (Count == 3 && (P.Kind != ResourceKind::TypedBuffer || P.IsUAV))
    Count = 4;
  return (StringRef("rgba").take_front(Count) + "32" + Kind).str();
}

bool Descriptors::isDynamic(Handle H) const {
  return H.Declared->Count != 1 && !E.known(H.Index);
}

Id Descriptors::markNonUniform(Handle H, Id Value) {
  if (isDynamic(H))
    E.decorate(Value, Decoration::NonUniform);
  return Value;
}

static Capability indexingCapability(const Resource &R) {
  bool Writable = R.Class == ResourceClass::UAV;
  if (R.Class == ResourceClass::CBuffer)
    return Capability::UniformBufferArrayNonUniformIndexing;
  if (R.Properties.Kind == ResourceKind::TypedBuffer)
    return Writable ? Capability::StorageTexelBufferArrayNonUniformIndexing
                    : Capability::UniformTexelBufferArrayNonUniformIndexing;
  if (R.Properties.isTyped() || R.Class == ResourceClass::Sampler)
    return Writable ? Capability::StorageImageArrayNonUniformIndexing
                    : Capability::SampledImageArrayNonUniformIndexing;
  return Capability::StorageBufferArrayNonUniformIndexing;
}

Words Descriptors::pathTo(Handle H) {
  if (isDynamic(H)) {
    E.capability(Capability::ShaderNonUniform);
    E.capability(indexingCapability(*H.Declared));
  }
  return H.Declared->Count == 1 ? Words() : Words(H.Index);
}

Id Descriptors::arrayOf(const Resource &R, Id Type) {
  if (R.Count != Resource::Unbounded)
    return R.Count == 1 ? Type : E.arrayType(Type, R.Count);
  E.capability(Capability::RuntimeDescriptorArray);
  return E.runtimeArrayType(Type);
}

Id Descriptors::blockOf(Id Member) {
  Id &Block = Blocks[Member];
  if (!Block) {
    Block = E.structType(Member);
    E.decorate(Block, Decoration::Block);
    E.decorateMember(Block, 0, Decoration::Offset, 0);
  }
  return Block;
}

Descriptors::Variable Descriptors::declare(const Resource &R, unsigned Which,
                                           StorageClass Class,
                                           function_ref<Id()> MakeType,
                                           bool Untyped) {
  Variable &Known = Variables[{&R, Which}];
  if (Known.Result)
    return Known;
  Known.Type = MakeType();
  Id Whole = arrayOf(R, Known.Type);
  Known.Result =
      Untyped ? E.untypedVariable(Class, Whole) : E.variable(Class, Whole);
  E.name(Known.Result, R.Name);
  // Direct3D lets any two views share memory.
  if (R.Class == ResourceClass::UAV)
    E.decorate(Known.Result, Decoration::Aliased);
  else if (Class == StorageClass::StorageBuffer)
    E.decorate(Known.Result, Decoration::NonWritable);
  return Known;
}

Storage Descriptors::buffer(Handle H, unsigned UnitBytes) {
  const Resource &R = *H.Declared;
  if (UnitBytes < 4)
    E.capability(UnitBytes == 1 ? Capability::StorageBuffer8BitAccess
                                : Capability::StorageBuffer16BitAccess);
  Storage Result;
  Result.Class = StorageClass::StorageBuffer;
  Result.Unit = E.intType(UnitBytes * 8);
  Result.UnitBytes = UnitBytes;
  Result.IsShared = R.Class == ResourceClass::UAV;
  Result.IsCoherent = H->GloballyCoherent;
  Result.IsNonUniform = isDynamic(H);

  // An untyped variable serves every size of unit.
  bool Untyped = Options.UntypedPointers;
  Id Block = blockOf(E.runtimeArrayType(Result.Unit, UnitBytes));
  Id Pointer = Result.Variable =
      declare(
          R, Untyped ? unsigned(Main) : UnitBytes, Result.Class,
          [&] { return Block; }, Untyped)
          .Result;
  Words Path = pathTo(H);
  Result.Path = {Path, E.uint32(0)};
  if (Untyped)
    Result.ViewedAs = arrayOf(R, Block);
  if (!Path.empty())
    Pointer = markNonUniform(
        H, Untyped
               ? E.emit(Op::OpUntypedAccessChainKHR, E.typeOf(Pointer),
                        {Result.ViewedAs, Pointer, Path})
               : E.emit(Op::OpAccessChain, E.pointerType(Result.Class, Block),
                        {Pointer, Path}));
  Result.Length =
      Untyped ? E.emit(Op::OpUntypedArrayLengthKHR, E.Word, {Block, Pointer, 0})
              : E.emit(Op::OpArrayLength, E.Word, {Pointer, 0});
  return Result;
}

Id Descriptors::counterPointer(Handle H) {
  constexpr StorageClass Class = StorageClass::StorageBuffer;
  Variable Found =
      declare(*H.Declared, Counter, Class, [&] { return blockOf(E.Word); });
  return markNonUniform(H,
                        E.emit(Op::OpAccessChain, E.pointerType(Class, E.Word),
                               {Found.Result, pathTo(H), E.uint32(0)}));
}

Ids Descriptors::constantRow(Handle H, Id Row) {
  constexpr StorageClass Class = StorageClass::Uniform;
  uint32_t Rows =
      std::clamp<uint64_t>(divideCeil(H->Size, 16), 1, MaxConstantRows);
  Id RowType = E.vectorType(E.Word, 4);
  Variable Found = declare(*H.Declared, Main, Class, [&] {
    return blockOf(E.arrayType(RowType, Rows, 16));
  });
  Id Inside = E.below(Row, E.uint32(Rows)), Zero = E.uint32(0);
  Id Pointer = markNonUniform(
      H, E.emit(Op::OpAccessChain, E.pointerType(Class, RowType),
                {Found.Result, pathTo(H), Zero, E.select(Inside, Row, Zero)}));
  return E.components(E.select(Inside, E.load(Pointer), E.zero(RowType)));
}

Id Descriptors::imageType(const Resource &R, bool ForAtomics) {
  using spv::ImageFormat;
  ImageLayout Layout = ImageLayout::of(R);
  bool Writable = R.Class == ResourceClass::UAV;
  bool Multisampled = R.Properties.isMultisampled();
  if (Layout.Dim == spv::Dim::Dim1D)
    E.capability(Writable ? Capability::Image1D : Capability::Sampled1D);
  if (Layout.Dim == spv::Dim::Buffer)
    E.capability(Writable ? Capability::ImageBuffer
                          : Capability::SampledBuffer);
  if (Layout.Dim == spv::Dim::Cube && Layout.IsArray)
    E.capability(Capability::SampledCubeArray);
  if (Multisampled && Writable)
    E.capability(Capability::StorageImageMultisample);
  if (Multisampled && Writable && Layout.IsArray)
    E.capability(Capability::ImageMSArray);

  ImageFormat Format = ImageFormat::Unknown;
  if (Layout.IsWide) {
    E.capability(Capability::Int64ImageEXT);
    Format = Layout.IsSigned ? ImageFormat::R64i : ImageFormat::R64ui;
  } else if (ForAtomics) {
    Layout.IsFloat = false;
    Format = Layout.IsSigned ? ImageFormat::R32i : ImageFormat::R32ui;
  }
  return E.type(Op::OpTypeImage,
                {Layout.texelType(E), Layout.Dim, /*Depth=*/0, Layout.IsArray,
                 Multisampled, Writable ? 2 : 1, Format});
}

Id Descriptors::objectPointer(Handle H, View Which) {
  constexpr StorageClass Class = StorageClass::UniformConstant;
  const Resource &R = *H.Declared;
  Variable Found = declare(R, Which, Class, [&] {
    return R.Class == ResourceClass::Sampler ? E.type(Op::OpTypeSampler)
                                             : imageType(R, Which == Atomic);
  });
  Words Path = pathTo(H);
  if (Path.empty())
    return Found.Result;
  return markNonUniform(H, E.emit(Op::OpAccessChain,
                                  E.pointerType(Class, Found.Type),
                                  {Found.Result, Path}));
}

Id Descriptors::object(Handle H) {
  return markNonUniform(H, E.load(objectPointer(H, Main)));
}

Id Descriptors::atomicImagePointer(Handle H) {
  return objectPointer(H, H.Declared->HasAtomic64Use ? Main : Atomic);
}

uint64_t Descriptors::bindingOf(const Register &Where) const {
  uint64_t Shift = StringRef("btus").find(Where.Letter) * DefaultShiftStep;
  bool IsForSpace = false;
  for (const BindingShift &Flag : Options.Shifts)
    if (Flag.Letter == Where.Letter &&
        (Flag.Space ? Flag.Space == Where.Space : !IsForSpace)) {
      Shift = Flag.Shift;
      IsForSpace = Flag.Space.has_value();
    }
  return Shift + Where.Number + (Where.IsCounter ? CounterShift : 0);
}

Error Descriptors::assignSlots(Interface &Notes) {
  for (const auto &[Key, Declared] : Variables) {
    const Resource &R = *Key.first;
    Register Where = registerOf(R);
    Where.IsCounter = Key.second == Counter;
    uint64_t Binding = bindingOf(Where);
    if (Binding > UINT32_MAX)
      return makeError("the binding of {0} would be {1}, which is too large\n"
                       "note: choose a smaller -fvk-{2}-shift",
                       describe(R), Binding, Where.Letter);
    const Register &Owner =
        Notes.Origins.insert({{R.Space, Binding}, {Where, defaultFormat(R)}})
            .first->second.First;
    if (Owner.str() != Where.str())
      return makeError("{0} and {1} both map to binding {2} of set {3}\n"
                       "note: move them apart with -fvk-{4}-shift",
                       Owner.str(), Where.str(), Binding, R.Space,
                       Where.Letter);
    E.decorate(Declared.Result, Decoration::DescriptorSet, R.Space);
    E.decorate(Declared.Result, Decoration::Binding, Binding);
  }
  return Error::success();
}

} // namespace dxc::vulkan
