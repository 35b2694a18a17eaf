#include "DxilIO/Write/Lowering.h"
#include "DXIL/ImportedForm.h"
#include "DXIL/Layout.h"
#include "DXIL/TypeAnnotations.h"
#include "DXIL/WellFormed.h"
#include "Support/LLVMInput.h"
#include "dxc/DXIL/Types.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Bitcode/LLVMBitCodes.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/IR/TypedPointerType.h"
#include "llvm/Support/ScopedPrinter.h"

using namespace llvm;
using namespace dxc;
using legacy::Lowering;

static constexpr unsigned FixedKinds[] = {
#define LLVM_FIXED_MD_KIND(Enumerator, Name, Number) Number,
#include "llvm/IR/FixedMetadataKinds.def"
#undef LLVM_FIXED_MD_KIND
};

void Lowering::fail(const Twine &What, const Twine &WayOut) {
  if (!Problem.empty())
    return;
  raw_string_ostream OS(Problem);
  const auto *I = dyn_cast_or_null<llvm::Instruction>(Current);
  if (Current)
    OS << "in @" << (I ? I->getFunction() : Current)->getName() << ": ";
  OS << What;
  if (I)
    OS << "\nnote: at " << StringRef(to_string(*I)).trim();
  OS << "\nnote: " << WayOut;
}

void Lowering::failUnsupported(const Twine &What) {
  fail("DXIL has no " + What,
       "remove it, or leave out the pass that made it; --emit=llvm can write "
       "the module as it is");
}

static constexpr StringLiteral GivePointee =
    "write the pointer with its pointee, as T*, or give its function or "
    "variable a !dxil.type";

static bool isOffline(const Module &M) {
  std::optional<ShaderModel> Model = expectedToOptional(getModelOrDefault(M));
  return Model && Model->isOffline();
}

Type *Lowering::useType(Type *T, unsigned Depth) {
  if (Result.Types.contains(T))
    return T;
  // Readers bound what a type holds, but not the structs that it points at.
  if (Depth > 2 * MaxNesting) {
    fail("a type's pointees nest deeper than " + Twine(MaxNesting),
         "shorten the chain of structs");
    return T;
  }
  bool IsObject = isObjectType(T);
  if (IsObject || (T->isStructTy() && !cast<StructType>(T)->isLiteral())) {
    if (!Result.Structs.try_emplace(T).second)
      return T;
    SmallVector<Type *, 4> Fields;
    if (IsObject)
      Fields.push_back(
          TypedPointerType::get(Type::getInt8Ty(T->getContext()), 0));
    for (unsigned I = 0; !IsObject && I < T->getStructNumElements(); ++I)
      if (Type *Field = Pointees.getElement(T, I))
        Fields.push_back(Field);
      else
        fail("a pointer in %" + T->getStructName() + " has no known pointee",
             GivePointee);
    for (Type *Field : Fields)
      useType(Field, Depth + 1);
    Result.Structs[T] = std::move(Fields);
  } else if (isa<StructType, ArrayType, FixedVectorType, FunctionType,
                 TypedPointerType>(T)) {
    for (Type *Part : T->subtypes())
      useType(Part, Depth + 1);
  } else if (!(T->isVoidTy() || T->isHalfTy() || T->isFloatTy() ||
               T->isDoubleTy() || T->isLabelTy() || T->isMetadataTy() ||
               (T->isIntegerTy() &&
                (T->getIntegerBitWidth() <= 64 || isOffline(M))))) {
    failUnsupported("type " + to_string(*T));
  }
  Result.Types.insert(T);
  return T;
}

Type *Lowering::getType(const llvm::Value *V) {
  if (Type *T = Pointees.getType(V))
    return useType(T);
  fail("a pointer has no known pointee", GivePointee);
  return TypedPointerType::get(Type::getInt8Ty(V->getContext()), 0);
}

unsigned Lowering::useAttributes(AttributeGroups Groups) {
  if (Groups.empty())
    return 0;
  auto [Known, IsNew] =
      AttributeIds.try_emplace(Groups, Result.Attributes.size() + 1);
  if (IsNew)
    Result.Attributes.push_back(std::move(Groups));
  return Known->second;
}

legacy::Value *Lowering::castPointer(Value *Pointer, Type *Wanted,
                                     function_ref<Value *(Type *)> Make) {
  auto Add = [&](unsigned Opcode, Type *T, ArrayRef<Value *> From) {
    Value *Added = Make(T);
    Added->Opcode = Opcode;
    setOperands(*Added, From);
    return Added;
  };
  // GVN merges the address of a struct with that of its first field.
  if (Pointer->Opcode == llvm::Instruction::GetElementPtr && Pointer->Source) {
    const auto *Address = cast<GEPOperator>(Pointer->Source);
    SmallVector<llvm::Value *, 4> Indices(Address->indices());
    while (Indices.size() > 1 &&
           PatternMatch::match(Indices.pop_back_val(), PatternMatch::m_Zero()))
      if (!Pointer->Operands.empty() &&
          GetElementPtrInst::getIndexedType(Address->getSourceElementType(),
                                            Indices) ==
              Wanted->getContainedType(0))
        return Add(llvm::Instruction::GetElementPtr, Wanted,
                   Pointer->Operands.take_front(Indices.size() + 1));
  }

  // The validator refuses a bitcast that changes the pointee's size, so step
  // into the pointee as far as that helps.
  Value *Zero =
      getConstant(ConstantInt::get(Type::getInt32Ty(M.getContext()), 0));
  SmallVector<Type *, 4> Path;
  for (Type *T = Pointer->getPointee(); T; T = Pointees.getElement(T, 0))
    Path.push_back(T);
  Type *Target = Wanted->getContainedType(0);
  auto *Reached = find(Path, Target);
  if (Reached == Path.end()) {
    DxilLayout Layout(M.getDataLayout());
    Reached = Path.begin();
    for (auto *Step = Path.begin(); Step != Path.end(); ++Step) {
      if (Layout.getSize(toOpaqueType(*Step)) ==
          Layout.getSize(toOpaqueType(Target)))
        Reached = Step;
      if (isHlslMatrix(*Step))
        break;
    }
  }
  SmallVector<Value *, 4> Operands(Reached - Path.begin() + 2, Zero);
  Operands[0] = Pointer;
  if (Reached != Path.begin())
    Pointer =
        Add(llvm::Instruction::GetElementPtr,
            TypedPointerType::get(
                *Reached, cast<TypedPointerType>(Wanted)->getAddressSpace()),
            Operands);
  return Pointer->Type == Wanted
             ? Pointer
             : Add(llvm::Instruction::BitCast, Wanted, Pointer);
}

legacy::Value *Lowering::getConstant(const Constant *C, Type *Wanted) {
  if (!Wanted)
    Wanted = isa<ConstantInt, ConstantFP>(C) ? C->getType() : getType(C);
  if (Value *Known = Constants.lookup({C, Wanted}))
    return Known;
  Value *Lowered = lowerConstant(C, Wanted);
  return Constants[{C, Wanted}] = Lowered;
}

legacy::Value *Lowering::lowerExpression(const ConstantExpr &Expression) {
  if (!Expression.isCast() && !isa<GEPOperator>(Expression))
    failUnsupported(Twine("constant '") + Expression.getOpcodeName() + "'");
  auto *Lowered =
      make<Value>(Value::ConstantExpression, getType(&Expression), &Expression);
  Lowered->Opcode = Expression.getOpcode();
  SmallVector<Value *, 4> Operands;
  for (const Use &Operand : Expression.operands())
    Operands.push_back(getConstant(cast<Constant>(Operand),
                                   Operand->getType()->isPointerTy()
                                       ? Pointees.getNeededType(Operand)
                                       : nullptr));
  setOperands(*Lowered, Operands);
  return Lowered;
}

legacy::Value *Lowering::lowerConstant(const Constant *C, Type *Wanted) {
  const auto *Expression = dyn_cast<ConstantExpr>(C);
  if (Expression || isa<GlobalValue>(C)) {
    Value *Own = nullptr;
    if (!Expression)
      Own = Globals.lookup(cast<GlobalValue>(C));
    else if (Wanted == getType(C))
      Own = lowerExpression(*Expression);
    else
      Own = getConstant(C);
    if (!Own)
      failUnsupported("way to refer to @" + C->getName());
    auto Make = [&](Type *T) {
      return make<Value>(Value::ConstantExpression, T, nullptr);
    };
    if (!Problem.empty())
      return Make(Wanted);
    return Own->Type == Wanted ? Own : castPointer(Own, Wanted, Make);
  }

  bool IsSplat = isa<ConstantInt, ConstantFP>(C) && Wanted->isVectorTy();
  // LLVM 3.7 has no packed form for halves.
  const auto *Data = dyn_cast<ConstantDataSequential>(C);
  bool HasHalves = Data && Data->getElementType()->isHalfTy();
  if (!isa<ConstantAggregate>(C) && !IsSplat && !HasHalves) {
    if (!isa<ConstantData>(C))
      failUnsupported("constant " + to_string(*C));
    return make<Value>(Value::PlainConstant, Wanted, C);
  }
  auto *Lowered = make<Value>(Value::AggregateConstant, Wanted, C);
  SmallVector<Value *, 8> Elements;
  while (const Constant *Element = C->getAggregateElement(Elements.size()))
    Elements.push_back(
        getConstant(Element, Pointees.getElement(Wanted, Elements.size())));
  setOperands(*Lowered, Elements);
  return Lowered;
}

legacy::Node *Lowering::wrap(Value *V) {
  Node *Wrapper = Result.allocate<Node>(1).data();
  Wrapper->Kind = Node::Wrapper;
  Wrapper->Wrapped = V;
  return Wrapper;
}

legacy::Node *Lowering::startNode(const Metadata *MD) {
  if (const auto *Pair = dyn_cast_or_null<DIGlobalVariableExpression>(MD))
    MD = Pair->getRawVariable();
  if (!MD)
    return nullptr;
  if (Node *Known = Nodes.lookup(MD))
    return Known;

  Node *Lowered = nullptr;
  const auto *Leaf = dyn_cast<ConstantAsMetadata>(MD);
  std::optional<TypedPointer> Typed = Leaf ? std::nullopt : getTypedPointer(MD);
  if (Leaf || Typed) {
    const Constant *C = Leaf ? Leaf->getValue() : Typed->Pointer;
    const auto *Named = dyn_cast<GlobalValue>(C->stripInBoundsOffsets());
    if (Named && !Globals.contains(Named))
      return nullptr;
    Lowered = wrap(getConstant(
        C, Leaf ? nullptr
                : TypedPointerType::get(
                      Typed->Pointee, C->getType()->getPointerAddressSpace())));
  } else {
    Lowered = Result.allocate<Node>(1).data();
    if (const auto *Text = dyn_cast<MDString>(MD)) {
      Lowered->Kind = Node::String;
      Lowered->Text = Text->getString();
    } else {
      Lowered->Kind = Node::Tuple;
      Unfilled.emplace_back(cast<MDNode>(MD), Lowered);
    }
  }
  return Nodes[MD] = Lowered;
}

void Lowering::fillNode(const MDNode &From, Node &To) {
  // These are distinct only since LLVM 22 needs that.
  To.Distinct = From.isDistinct() &&
                !isa<DISubprogram, DIGlobalVariable, DINamespace>(From);
  if (isa<MDTuple>(From)) {
    To.Operands = Result.allocate<Node *>(From.getNumOperands());
    for (auto [Operand, Lowered] : zip(From.operands(), To.Operands))
      Lowered = startNode(Operand);
    return;
  }
  std::optional<FlatNode> Flat = Homeless.flatten(From);
  if (!Flat)
    return failUnsupported("debug node like " + to_string(From));
  To.Kind = Node::Debug;
  To.Schema = Flat->Schema;
  To.Operands = Result.allocate<Node *>(Flat->Fields.size());
  To.Numbers = Result.allocate<uint64_t>(Flat->Fields.size());
  for (auto [Index, Value] : enumerate(Flat->Fields)) {
    To.Operands[Index] = startNode(Value.Reference);
    To.Numbers[Index] = Value.Number;
  }
}

legacy::Node *Lowering::getNode(const Metadata *MD) {
  Node *Root = startNode(MD);
  // Depth first, which lists types in the order that DXC prints them.
  for (size_t Start = 0; !Unfilled.empty();) {
    std::reverse(Unfilled.begin() + Start, Unfilled.end());
    auto [From, To] = Unfilled.pop_back_val();
    Start = Unfilled.size();
    fillNode(*From, *To);
  }
  return Root;
}

ArrayRef<legacy::Attachment>
Lowering::getAttachments(ArrayRef<std::pair<unsigned, MDNode *>> All) {
  if (All.empty())
    return {};
  MutableArrayRef<Attachment> Kept = Result.allocate<Attachment>(All.size());
  size_t Count = 0;
  for (auto [Kind, Attached] : All) {
    // LLVM has added many kinds since 3.7, all of them hints.
    bool IsLegacy = Kind <= LLVMContext::MD_dereferenceable_or_null ||
                    Kind == LLVMContext::MD_loop ||
                    Kind >= std::size(FixedKinds);
    if (IsLegacy && Kind != LLVMContext::MD_dbg &&
        !Result.KindNames[Kind].starts_with(FormPrefix))
      Kept[Count++] = {Kind, getNode(Attached)};
  }
  return Kept.take_front(Count);
}

legacy::Global *Lowering::addGlobal(StringRef Name, Type *Pointee,
                                    unsigned AddressSpace) {
  Global &Added = Result.GlobalStorage.emplace_back();
  Added.Kind = Value::Global;
  Added.Name = Name;
  Added.Type = TypedPointerType::get(Pointee, AddressSpace);
  return &Added;
}

legacy::Global *Lowering::getIntrinsic(Intrinsic::ID Id) {
  if (Global *Known = Intrinsics.lookup(Id))
    return Known;
  LLVMContext &Context = M.getContext();
  Type *I64 = Type::getInt64Ty(Context), *MD = Type::getMetadataTy(Context);
  AttributeGroups Groups = {
      {AttributeList::FunctionIndex, {{bitc::ATTR_KIND_NO_UNWIND}}}};
  SmallVector<Type *, 4> Parameters = {MD, MD, MD};
  if (Id == Intrinsic::dbg_value)
    Parameters = {MD, I64, MD, MD};
  if (Id == Intrinsic::dbg_value || Id == Intrinsic::dbg_declare) {
    Groups[0].Attributes.push_back({bitc::ATTR_KIND_READ_NONE});
  } else {
    Parameters = {I64, TypedPointerType::get(Type::getInt8Ty(Context), 0)};
    Groups.insert(Groups.begin(), {2, {{bitc::ATTR_KIND_NO_CAPTURE}}});
  }
  Global *Declaration = addGlobal(
      Intrinsic::getBaseName(Id),
      FunctionType::get(Type::getVoidTy(Context), Parameters, false), 0);
  useType(Declaration->Type);
  Declaration->Attributes = useAttributes(std::move(Groups));
  return Intrinsics[Id] = Declaration;
}
