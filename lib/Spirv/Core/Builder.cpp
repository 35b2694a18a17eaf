#include "Spirv/Core/Builder.h"

using namespace llvm;

namespace dxc::spirv {
using spv::Capability;

static Words keyOf(Op Opcode, Id Type, ArrayRef<uint32_t> Operands,
                   uint32_t Stride = 0) {
  return {Opcode, Type, Stride, Operands};
}

Builder::Builder(Module &M) : M(M) {
  for (const InstructionList &List : M.Sections)
    for (Instruction Inst : List)
      switch (Inst.opcode()) {
      case Op::OpCapability:
      case Op::OpExtension:
      case Op::OpExtInstImport:
      case Op::OpTypeVoid:
      case Op::OpTypeBool:
      case Op::OpTypeInt:
      case Op::OpTypeFloat:
      case Op::OpTypeVector:
      case Op::OpTypeMatrix:
      case Op::OpTypeImage:
      case Op::OpTypeSampler:
      case Op::OpTypeSampledImage:
      case Op::OpTypeFunction:
      case Op::OpUndef:
        remember(keyOf(Inst.opcode(), Inst.type(), Inst.operands()),
                 Inst.result());
        break;
      default:
        break;
      }
}

void Builder::remember(const Words &Key, Id Result) {
  MutableArrayRef<uint32_t> Kept = M.allocate(Key.size());
  llvm::copy(Key, Kept.begin());
  Known.try_emplace(Kept, Result);
}

Id Builder::add(InstructionList &List, Op Opcode, Id Type,
                const Words &Operands, Id Result) {
  if (!Result && findOpcode(Opcode)->HasResult)
    Result = M.newId();
  List.push_back(M.create(Opcode, Type, Result, Operands));
  return Result;
}

Id Builder::addOnce(Section Where, Op Opcode, Id Type, const Words &Operands,
                    uint32_t Stride) {
  Words Key = keyOf(Opcode, Type, Operands, Stride);
  if (auto Found = Known.find(Key); Found != Known.end())
    return Found->second;
  Id Result = add(M[Where], Opcode, Type, Operands);
  remember(Key, Result);
  if (Stride)
    decorate(Result, spv::Decoration::ArrayStride, Stride);
  return Result;
}

bool Builder::hasCapability(Capability Wanted) const {
  return Known.contains(keyOf(Op::OpCapability, 0, uint32_t(Wanted)));
}

void Builder::capability(Capability Wanted) {
  if (hasCapability(Wanted))
    return;
  addOnce(Section::Capabilities, Op::OpCapability, 0, Wanted);
  const GrammarEntry *Info = enumeration("Capability").find(uint32_t(Wanted));
  if (Info && !Info->Extension.empty())
    extension(Info->Extension);
}

void Builder::extension(StringRef Name) {
  addOnce(Section::Extensions, Op::OpExtension, 0, Name);
}

Id Builder::importSet(StringRef Name) {
  return addOnce(Section::Imports, Op::OpExtInstImport, 0, Name);
}

void Builder::memoryModel(spv::AddressingModel Addressing,
                          spv::MemoryModel Memory) {
  M[Section::MemoryModel].clear();
  add(M[Section::MemoryModel], Op::OpMemoryModel, 0, {Addressing, Memory});
}

void Builder::entryPoint(spv::ExecutionModel Model, Id Function, StringRef Name,
                         ArrayRef<Id> Interface) {
  add(M[Section::EntryPoints], Op::OpEntryPoint, 0,
      {Model, Function, Name, Interface});
}

void Builder::executionMode(Id Function, spv::ExecutionMode Mode,
                            const Words &Operands) {
  const GrammarEntry *Info = enumeration("ExecutionMode").find(uint32_t(Mode));
  bool TakesIds = Info && any_of(Info->Operands,
                                 [](const OperandInfo &O) { return O.isId(); });
  add(M[Section::ExecutionModes],
      TakesIds ? Op::OpExecutionModeId : Op::OpExecutionMode, 0,
      {Function, Mode, Operands});
}

void Builder::name(Id Target, StringRef Name) {
  if (!Name.empty())
    add(M[Section::Names], Op::OpName, 0, {Target, Name});
}

void Builder::decorate(Id Target, spv::Decoration Kind, const Words &Operands) {
  add(M[Section::Annotations], Op::OpDecorate, 0, {Target, Kind, Operands});
}

void Builder::decorateMember(Id Struct, unsigned Member, spv::Decoration Kind,
                             const Words &Operands) {
  add(M[Section::Annotations], Op::OpMemberDecorate, 0,
      {Struct, Member, Kind, Operands});
}

Id Builder::type(Op Opcode, const Words &Operands) {
  return addOnce(Section::Globals, Opcode, 0, Operands);
}

Id Builder::constant(Op Opcode, Id Type, const Words &Operands) {
  return addOnce(Section::Globals, Opcode, Type, Operands);
}

Id Builder::global(Op Opcode, Id Type, const Words &Operands, Id Result) {
  return add(M[Section::Globals], Opcode, Type, Operands, Result);
}

Id Builder::intType(unsigned Width, bool Signed) {
  if (Width != 32)
    capability(Width == 8    ? Capability::Int8
               : Width == 16 ? Capability::Int16
                             : Capability::Int64);
  return type(Op::OpTypeInt, {Width, Signed});
}

Id Builder::floatType(unsigned Width) {
  if (Width != 32)
    capability(Width == 16 ? Capability::Float16 : Capability::Float64);
  return type(Op::OpTypeFloat, Width);
}

Id Builder::vectorType(Id Element, unsigned Count) {
  return type(Op::OpTypeVector, {Element, Count});
}

Id Builder::arrayType(Id Element, uint32_t Count, uint32_t Stride) {
  return addOnce(Section::Globals, Op::OpTypeArray, 0, {Element, uint32(Count)},
                 Stride);
}

Id Builder::runtimeArrayType(Id Element, uint32_t Stride) {
  return addOnce(Section::Globals, Op::OpTypeRuntimeArray, 0, Element, Stride);
}

Id Builder::structType(ArrayRef<Id> Members) {
  return global(Op::OpTypeStruct, 0, Members);
}

Id Builder::pointerType(spv::StorageClass Storage, Id Pointee) {
  return type(Op::OpTypePointer, {Storage, Pointee});
}

Id Builder::untypedPointerType(spv::StorageClass Storage) {
  capability(Capability::UntypedPointersKHR);
  return type(Op::OpTypeUntypedPointerKHR, Storage);
}

Id Builder::functionType(Id Result, ArrayRef<Id> Parameters) {
  return type(Op::OpTypeFunction, {Result, Parameters});
}

Id Builder::cooperativeMatrixType(Id Component, spv::Scope Scope, uint32_t Rows,
                                  uint32_t Columns,
                                  spv::CooperativeMatrixUse Use) {
  capability(Capability::CooperativeMatrixKHR);
  return type(
      Op::OpTypeCooperativeMatrixKHR,
      {Component, uint32(Scope), uint32(Rows), uint32(Columns), uint32(Use)});
}

Id Builder::boolean(bool Value) {
  return constant(Value ? Op::OpConstantTrue : Op::OpConstantFalse, boolType());
}

Id Builder::number(Id Type, uint64_t Bits) {
  Instruction Number = M.definition(Type);
  unsigned Width = Number.operand(0);
  // Narrow numbers fill their word with the sign if they have one.
  bool Signed = Number.is(Op::OpTypeInt) && Number.operand(1);
  Bits = Signed ? SignExtend64(Bits, Width) : Bits & maxUIntN(Width);
  return constant(Op::OpConstant, Type,
                  Width > 32 ? Words(Bits, Bits >> 32) : Words(Bits));
}

InstructionList &Builder::variables(spv::StorageClass Storage) {
  return Storage == spv::StorageClass::Function ? Open.back().Variables
                                                : M[Section::Globals];
}

Id Builder::variable(spv::StorageClass Storage, Id Type, Id Initializer) {
  return add(variables(Storage), Op::OpVariable, pointerType(Storage, Type),
             Initializer ? Words(Storage, Initializer) : Words(Storage));
}

Id Builder::untypedVariable(spv::StorageClass Storage, Id Type,
                            Id Initializer) {
  return add(
      variables(Storage), Op::OpUntypedVariableKHR, untypedPointerType(Storage),
      Initializer ? Words(Storage, Type, Initializer) : Words(Storage, Type));
}

Id Builder::beginFunction(Id FunctionType, Id Result,
                          spv::FunctionControlMask Control) {
  ArrayRef<Id> Signature = M.definition(FunctionType).operands();
  Function &F = Open.emplace_back().Body;
  F.Definition =
      M.create(Op::OpFunction, Signature.front(), Result ? Result : M.newId(),
               Words(Control, FunctionType));
  for (Id Type : Signature.drop_front())
    add(F.Parameters, Op::OpFunctionParameter, Type, {});
  return F.id();
}

Id Builder::parameter(unsigned Index) const {
  return Open.back().Body.Parameters[Index].result();
}

void Builder::endFunction() {
  auto &[F, Variables] = Open.back();
  if (!Variables.empty()) {
    InstructionList &Entry = F.Blocks.front().Body;
    Entry.insert(Entry.begin(), Variables.begin(), Variables.end());
  }
  M.Functions.push_back(std::move(F));
  Open.pop_back();
}

Id Builder::beginBlock(Id Label) {
  return function().Blocks.emplace_back(Block{Label ? Label : M.newId()}).Label;
}

Id Builder::currentBlock() const {
  return Open.back().Body.Blocks.back().Label;
}

Id Builder::emit(Op Opcode, Id Type, const Words &Operands, Id Result) {
  return add(function().Blocks.back().Body, Opcode, Type, Operands, Result);
}

void Builder::emitVoid(Op Opcode, const Words &Operands) {
  assert(!findOpcode(Opcode)->HasResult && "use emit");
  add(function().Blocks.back().Body, Opcode, 0, Operands);
}

} // namespace dxc::spirv
