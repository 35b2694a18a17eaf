#include "DXIL/Resources.h"

#include "dxc/DXIL/Types.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace dxc;

namespace {
enum ViewTag : uint32_t {
  ElementTag,
  StrideTag,
  FeedbackTag,
  Atomic64Tag,
  ReorderCoherentTag,
};
constexpr uint32_t IsTBufferTag = 0;

// The first word of %dx.types.ResourceProperties, after the kind's byte.
enum PropertyBit : uint32_t {
  AlignmentShift = 8,
  UAVBit = 12,
  RasterizerOrderedBit,
  GloballyCoherentBit,
  CounterOrComparisonBit,
  ReorderCoherentBit,
};
} // namespace

constexpr ResourceKind LastKind = ResourceKind::FeedbackTexture2DArray;

std::string ResourceProperties::describe() const {
  static constexpr StringLiteral Names[] = {"<invalid resource properties>",
                                            "Texture1D",
                                            "Texture2D",
                                            "Texture2DMS",
                                            "Texture3D",
                                            "TextureCube",
                                            "Texture1DArray",
                                            "Texture2DArray",
                                            "Texture2DMSArray",
                                            "TextureCubeArray",
                                            "TypedBuffer",
                                            "ByteAddressBuffer",
                                            "StructuredBuffer",
                                            "CBuffer",
                                            "SamplerState",
                                            "TBuffer",
                                            "RTAccelerationStructure",
                                            "FeedbackTexture2D",
                                            "FeedbackTexture2DArray"};
  if (IsComparisonSampler)
    return "SamplerComparisonState";

  std::string Text;
  raw_string_ostream OS(Text);
  if (IsUAV && !isFeedback())
    OS << (GloballyCoherent ? "globallycoherent " : "")
       << (ReorderCoherent ? "reordercoherent " : "")
       << (RasterizerOrdered ? "ROV" : "RW");
  OS << Names[size_t(Kind)];
  if (isTyped()) {
    OS << '<';
    if (ElementCount > 1)
      OS << ElementCount << 'x';
    OS << getComponentInfo(Element).Name << '>';
  } else if (Kind == ResourceKind::StructuredBuffer) {
    OS << "<stride=" << Stride << (HasCounter ? ", counter>" : ">");
  } else if (isFeedback()) {
    OS << (FeedbackType ? "<MipRegionUsed>" : "<MinMip>");
  }
  return Text;
}

std::optional<ResourceProperties> ResourceProperties::decode(const Value *V) {
  const auto *Pair = dyn_cast<Constant>(V);
  if (!Pair || !V->getType()->isStructTy())
    return std::nullopt;
  auto *First = dyn_cast_or_null<ConstantInt>(Pair->getAggregateElement(0U));
  auto *Second = dyn_cast_or_null<ConstantInt>(Pair->getAggregateElement(1U));
  if (!First || !Second)
    return std::nullopt;
  uint32_t Basic = First->getLimitedValue(), Detail = Second->getLimitedValue();
  if (uint8_t(Basic) > uint8_t(LastKind))
    return std::nullopt;

  ResourceProperties P;
  P.Kind = ResourceKind(uint8_t(Basic));
  P.AlignmentLog2 = Basic >> AlignmentShift & 15;
  P.IsUAV = Basic >> UAVBit & 1;
  P.RasterizerOrdered = Basic >> RasterizerOrderedBit & 1;
  P.GloballyCoherent = Basic >> GloballyCoherentBit & 1;
  P.ReorderCoherent = Basic >> ReorderCoherentBit & 1;
  (P.Kind == ResourceKind::Sampler ? P.IsComparisonSampler : P.HasCounter) =
      Basic >> CounterOrComparisonBit & 1;
  if (P.isTyped()) {
    P.Element = ComponentType(uint8_t(Detail));
    P.ElementCount = uint8_t(Detail >> 8);
    P.SampleCount = uint8_t(Detail >> 16);
  } else if (P.Kind == ResourceKind::StructuredBuffer) {
    P.Stride = Detail;
  } else if (P.isFeedback()) {
    P.FeedbackType = Detail;
  } else {
    P.Size = Detail;
  }
  return P;
}

Constant *ResourceProperties::encode(StructType *Type) const {
  uint32_t Basic = uint32_t(Kind) | AlignmentLog2 << AlignmentShift |
                   IsUAV << UAVBit | RasterizerOrdered << RasterizerOrderedBit |
                   GloballyCoherent << GloballyCoherentBit |
                   (HasCounter || IsComparisonSampler)
                       << CounterOrComparisonBit |
                   ReorderCoherent << ReorderCoherentBit;
  uint32_t Detail =
      isTyped() ? uint32_t(Element) | ElementCount << 8 | SampleCount << 16
                : Stride | FeedbackType | Size;
  return ConstantStruct::get(Type,
                             ConstantInt::get(Type->getElementType(0), Basic),
                             ConstantInt::get(Type->getElementType(1), Detail));
}

Type *dxc::stripArrays(Type *T) {
  while (T->isArrayTy())
    T = T->getArrayElementType();
  return T;
}

StructType *Resource::getStructType() const {
  return dyn_cast<StructType>(stripArrays(HlslType));
}

std::string Resource::describeRegister() const {
  std::string Text =
      LowerBound == Unassigned
          ? "no register"
          : formatv("{0}{1}", "tubs"[size_t(Class)], LowerBound).str();
  if (Space && Space != Unassigned)
    Text += formatv(", space{0}", Space);
  return Text;
}

static uint32_t countComponents(Type *T) {
  if (auto *Vector = dyn_cast<FixedVectorType>(T))
    return Vector->getNumElements();
  if (T->isArrayTy())
    return T->getArrayNumElements() * countComponents(T->getArrayElementType());
  if (!T->isStructTy())
    return 1;
  uint32_t Count = 0;
  for (Type *Field : T->subtypes())
    if (Count <= 4)
      Count += countComponents(Field);
  return Count;
}

static void readSymbol(const MetadataRecord &Record, Resource &R) {
  Metadata *MD = Record.field(1);
  if (std::optional<TypedPointer> Typed = getTypedPointer(MD)) {
    R.Symbol = Typed->Pointer;
    R.HlslType = Typed->Pointee;
  } else if (auto *Variable =
                 mdconst::dyn_extract_or_null<GlobalVariable>(MD)) {
    R.Symbol = Variable;
    R.HlslType = Variable->getValueType();
  } else {
    Record.fail(1, "a variable, or an undef pointer to the resource's type");
  }
}

static void readView(const MetadataRecord &Record, Resource &R) {
  ResourceProperties &P = R.Properties;
  P.Kind = Record.choice(6, LastKind, ResourceKind::Invalid);
  P.IsUAV = R.Class == ResourceClass::UAV;
  if (P.IsUAV) {
    P.GloballyCoherent = Record.integer(7);
    P.HasCounter = Record.integer(8);
    P.RasterizerOrdered = Record.integer(9);
  } else {
    P.SampleCount = Record.integer(7);
  }
  MetadataRecord Tags = Record.record(P.IsUAV ? 10 : 8, "a resource's tags");
  R.Tags = Tags.node();
  if (std::optional<unsigned> I = Tags.findTag(ElementTag))
    P.Element = Tags.choice(*I, ComponentType::Last, ComponentType::Invalid);
  P.Stride = Tags.taggedInteger(StrideTag);
  P.FeedbackType = Tags.taggedInteger(FeedbackTag);
  P.ReorderCoherent = Tags.taggedInteger(ReorderCoherentTag);
  R.HasAtomic64Use = Tags.taggedInteger(Atomic64Tag);
  StructType *Struct = R.HlslType ? R.getStructType() : nullptr;
  if (P.isTyped() && Struct && Struct->getNumElements())
    P.ElementCount = uint8_t(countComponents(Struct->getElementType(0)));
}

static Resource readResource(const MetadataRecord &Record,
                             ResourceClass Class) {
  Resource R;
  R.Class = Class;
  R.Id = Record.integer(0);
  readSymbol(Record, R);
  R.Name = Record.string(2);
  R.Space = Record.integer(3);
  R.LowerBound = Record.integer(4);
  R.Count = Record.integer(5);
  if (Class == ResourceClass::SRV || Class == ResourceClass::UAV) {
    readView(Record, R);
    return R;
  }
  MetadataRecord Tags = Record.record(7, "a resource's tags");
  R.Tags = Tags.node();
  bool IsTBuffer = Tags.taggedInteger(IsTBufferTag);
  if (Class == ResourceClass::Sampler) {
    R.Properties.Kind = ResourceKind::Sampler;
    R.Properties.IsComparisonSampler = Record.integer(6) == 1;
  } else {
    R.Properties.Kind =
        IsTBuffer ? ResourceKind::TBuffer : ResourceKind::CBuffer;
    R.Properties.Size = Record.integer(6);
  }
  return R;
}

std::vector<Resource> dxc::readResources(const MetadataRecord &Lists) {
  std::vector<Resource> Resources;
  for (unsigned Class = 0; Lists.node() && Class != 4; ++Class) {
    MetadataRecord List = Lists.record(Class, "a list of resources");
    Resources.reserve(Resources.size() + List.size());
    for (unsigned I = 0; I != List.size(); ++I)
      Resources.push_back(
          readResource(List.record(I, "a resource"), ResourceClass(Class)));
  }
  return Resources;
}

static MDNode *makeResourceNode(LLVMContext &Context, const Resource &R) {
  auto Int = [&](uint32_t Value) { return makeInteger(Context, Value); };
  auto Bool = [&](bool Value) { return makeInteger(Context, Value, 1); };
  GlobalVariable *Variable = R.getVariable();
  Metadata *Symbol = Variable && Variable->getValueType() == R.HlslType
                         ? ConstantAsMetadata::get(Variable)
                         : makeTypedPointer({R.Symbol, R.HlslType});
  SmallVector<Metadata *, 11> Fields = {Int(R.Id),
                                        Symbol,
                                        MDString::get(Context, R.Name),
                                        Int(R.Space),
                                        Int(R.LowerBound),
                                        Int(R.Count)};

  const ResourceProperties &P = R.Properties;
  TagList Tags(Context, R.Tags);
  if (R.Class == ResourceClass::CBuffer) {
    Fields.push_back(Int(P.Size));
    Tags.setInteger(IsTBufferTag, P.Kind == ResourceKind::TBuffer, 1);
  } else if (R.Class == ResourceClass::Sampler) {
    Fields.push_back(Int(P.IsComparisonSampler));
  } else {
    Fields.push_back(Int(uint32_t(P.Kind)));
    if (P.IsUAV)
      Fields.append({Bool(P.GloballyCoherent), Bool(P.HasCounter),
                     Bool(P.RasterizerOrdered)});
    else
      Fields.push_back(Int(P.SampleCount));
    if (P.Element != ComponentType::Invalid)
      Tags.set(ElementTag, Int(uint32_t(P.Element)));
    if (P.Kind == ResourceKind::StructuredBuffer)
      Tags.set(StrideTag, Int(P.Stride));
    if (P.isFeedback())
      Tags.set(FeedbackTag, Int(P.FeedbackType));
    Tags.setInteger(Atomic64Tag, R.HasAtomic64Use, 32, ReorderCoherentTag);
    Tags.setInteger(ReorderCoherentTag, P.ReorderCoherent, 1);
  }
  Fields.push_back(Tags.nodeOrNull());
  return MDNode::get(Context, Fields);
}

MDNode *dxc::makeResourcesNode(LLVMContext &Context,
                               ArrayRef<Resource> Resources) {
  if (Resources.empty())
    return nullptr;
  SmallVector<Metadata *, 8> Classes[4];
  for (const Resource &R : Resources)
    Classes[size_t(R.Class)].push_back(makeResourceNode(Context, R));
  SmallVector<Metadata *, 4> Lists;
  for (ArrayRef<Metadata *> Class : Classes)
    Lists.push_back(Class.empty() ? nullptr : MDNode::get(Context, Class));
  return MDNode::get(Context, Lists);
}

SmallVector<const Resource *, 16>
dxc::inBindingOrder(ArrayRef<Resource> Resources) {
  SmallVector<const Resource *, 16> Ordered;
  for (ResourceClass Class : BindingOrder)
    for (const Resource &R : Resources)
      if (R.Class == Class)
        Ordered.push_back(&R);
  return Ordered;
}
