#include "DXIL/MetadataRecord.h"

#include "Support/Error.h"

using namespace llvm;
using namespace dxc;

MetadataRecord::MetadataRecord(MetadataReader &Reader, Metadata *MD,
                               const char *What)
    : Reader(&Reader), Node(dyn_cast_or_null<MDTuple>(MD)), What(What) {
  if (MD && !Node)
    Reader.fail(Twine(What) + " must be a node");
}

bool MetadataRecord::isLenient() const { return Reader->isLenient(); }

LLVM_ATTRIBUTE_NOINLINE void MetadataRecord::fail(unsigned I,
                                                  const Twine &Expected) const {
  Reader->fail("field " + Twine(I) + " of " + What + " must be " + Expected);
}

LLVM_ATTRIBUTE_NOINLINE void MetadataRecord::failTooShort() const {
  Reader->fail(Twine(What) + " has too few fields");
}

Metadata *MetadataRecord::field(unsigned I) const {
  if (I < size())
    return Node->getOperand(I);
  failTooShort();
  return nullptr;
}

uint64_t MetadataRecord::wideInteger(unsigned I) const {
  if (auto *Number = mdconst::dyn_extract_or_null<ConstantInt>(field(I)))
    return Number->getBitWidth() <= 64 ? Number->getZExtValue()
                                       : Number->getLimitedValue();
  fail(I, "an integer");
  return 0;
}

uint32_t MetadataRecord::integer(unsigned I, uint32_t Max) const {
  uint64_t Value = wideInteger(I);
  if (Value <= Max)
    return Value;
  fail(I, "at most " + Twine(Max) + ", and is " + Twine(Value));
  return 0;
}

StringRef MetadataRecord::string(unsigned I) const {
  if (auto *Text = dyn_cast_or_null<MDString>(field(I)))
    return Text->getString();
  fail(I, "a string");
  return "";
}

StringRef MetadataRecord::rawArray(unsigned I, unsigned ElementBits) const {
  auto *Array = mdconst::dyn_extract_or_null<Constant>(field(I));
  if (isa_and_nonnull<ConstantAggregateZero>(Array))
    return "";
  auto *Data = dyn_cast_or_null<ConstantDataArray>(Array);
  if (Data && Data->getElementType()->isIntegerTy(ElementBits))
    return Data->getRawDataValues();
  fail(I, "an array of i" + Twine(ElementBits));
  return "";
}

Function *MetadataRecord::function(unsigned I) const {
  Metadata *MD = field(I);
  auto *F = mdconst::dyn_extract_or_null<Function>(MD);
  if (MD && !F)
    fail(I, "a function");
  return F;
}

std::optional<unsigned> MetadataRecord::findTag(uint32_t Tag) const {
  if (size() % 2) {
    Reader->fail(Twine(What) + " must be pairs of a tag and a value");
    return std::nullopt;
  }
  std::optional<unsigned> Found;
  for (unsigned I = 0; I != size(); I += 2)
    if (integer(I) == Tag)
      Found = I + 1;
  return Found;
}

uint32_t MetadataRecord::taggedInteger(uint32_t Tag, uint32_t Default) const {
  std::optional<unsigned> I = findTag(Tag);
  return I ? integer(*I) : Default;
}

MetadataRecord MetadataRecord::taggedRecord(uint32_t Tag,
                                            const char *What) const {
  std::optional<unsigned> I = findTag(Tag);
  return {*Reader, I ? field(*I) : nullptr, What};
}

void MetadataReader::fail(const Twine &Message) {
  if (!failed())
    Fault = Message.str();
}

Error MetadataReader::takeError() const {
  if (failed())
    return makeError("!{0} is malformed: {1}", Name, Fault);
  return Error::success();
}

Metadata *dxc::makeInteger(LLVMContext &Context, uint64_t Value,
                           unsigned Bits) {
  return ConstantAsMetadata::get(ConstantInt::get(
      Context, APInt(Bits, Value, /*isSigned=*/false, /*implicitTrunc=*/true)));
}

MDNode *dxc::makeBytesNode(LLVMContext &Context, StringRef Bytes) {
  return MDNode::get(Context,
                     ConstantAsMetadata::get(ConstantDataArray::getString(
                         Context, Bytes, /*AddNull=*/false)));
}

MDNode *dxc::remakeNode(LLVMContext &Context, const MDNode *Old,
                        ArrayRef<Metadata *> Fields) {
  if (isa_and_nonnull<MDTuple>(Old) && Old->isUniqued() &&
      equal(Old->operands(), Fields))
    return const_cast<MDNode *>(Old);
  return MDNode::get(Context, Fields);
}

MDNode *dxc::withField(MDNode *Node, unsigned I, Metadata *Value) {
  SmallVector<Metadata *, 16> Fields(Node->operands());
  Fields[I] = Value;
  return remakeNode(Node->getContext(), Node, Fields);
}

TagList::TagList(LLVMContext &Context, const MDNode *Node)
    : Context(Context), Original(Node) {
  if (Node)
    append_range(Fields, Node->operands());
}

MDNode *TagList::node() const { return remakeNode(Context, Original, Fields); }

size_t TagList::find(ArrayRef<uint32_t> Tags) const {
  size_t I = 0;
  while (I != Fields.size() &&
         !is_contained(
             Tags, mdconst::extract<ConstantInt>(Fields[I])->getLimitedValue()))
    I += 2;
  return I;
}

Metadata *TagList::get(uint32_t Tag) const {
  size_t I = find(Tag);
  return I == Fields.size() ? nullptr : Fields[I + 1];
}

TagList &TagList::set(uint32_t Tag, Metadata *Value, ArrayRef<uint32_t> Later) {
  size_t I = find(Tag);
  if (I == Fields.size()) {
    if (Value)
      Fields.insert(Fields.begin() + find(Later),
                    {makeInteger(Context, Tag), Value});
  } else if (Value) {
    Fields[I + 1] = Value;
  } else {
    Fields.erase(Fields.begin() + I, Fields.begin() + I + 2);
  }
  return *this;
}

TagList &TagList::setInteger(uint32_t Tag, uint64_t Value, unsigned Bits,
                             ArrayRef<uint32_t> Later) {
  return set(Tag, Value ? makeInteger(Context, Value, Bits) : nullptr, Later);
}

TagList &TagList::moveToFront(uint32_t Tag) {
  if (size_t I = find(Tag); I != Fields.size())
    std::rotate(Fields.begin(), Fields.begin() + I, Fields.begin() + I + 2);
  return *this;
}

bool dxc::setNamedMetadata(Module &M, StringRef Name,
                           ArrayRef<MDNode *> Nodes) {
  NamedMDNode *List = M.getNamedMetadata(Name);
  if (Nodes.empty()) {
    if (List)
      List->eraseFromParent();
    return List;
  }
  if (List && equal(List->operands(), Nodes))
    return false;
  List = M.getOrInsertNamedMetadata(Name);
  List->clearOperands();
  for (MDNode *Node : Nodes)
    List->addOperand(Node);
  return true;
}
