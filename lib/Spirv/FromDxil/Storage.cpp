#include "Spirv/FromDxil/Storage.h"

using namespace llvm;

namespace dxc::vulkan {
using spv::Capability;
using spv::StorageClass;

Id Storage::pointer(Emitter &E, Id Index) const {
  Index = E.add(Index, E.uint32(First));
  Id Pointer = ViewedAs ? E.emit(Op::OpUntypedAccessChainKHR,
                                 E.untypedPointerType(Class),
                                 {ViewedAs, Variable, Path, Index})
                        : E.emit(Op::OpAccessChain, E.pointerType(Class, Unit),
                                 {Variable, Path, Index});
  if (IsNonUniform)
    E.decorate(Pointer, spv::Decoration::NonUniform);
  return Pointer;
}

Words Storage::accessOperands(Emitter &E, bool Writes) const {
  using Access = spv::MemoryAccessMask;
  if (IsCoherent)
    return {Access::NonPrivatePointer | (Writes ? Access::MakePointerAvailable
                                                : Access::MakePointerVisible),
            scope(E)};
  return IsShared ? Words(Access::NonPrivatePointer) : Words();
}

Id Storage::scope(Emitter &E) const {
  return E.uint32(isBuffer() ? spv::Scope::QueueFamily : spv::Scope::Workgroup);
}

Id Storage::clamp(Emitter &E, Id Index) const {
  uint64_t Last = *E.known(Length) - 1;
  if (std::optional<uint64_t> Known = E.known(Index))
    return E.uint32(std::min(*Known, Last));
  return E.glsl(GLSLstd450UMin, {Index, E.uint32(Last)});
}

Id Storage::loadUnit(Emitter &E, Id Index) const {
  auto Load = [&](Id At) {
    return E.emit(Op::OpLoad, Unit, {pointer(E, At), accessOperands(E, false)});
  };
  if (!isBuffer())
    return Load(clamp(E, Index));
  Id Inside = E.below(Index, Length);
  return E.select(Inside, Load(E.select(Inside, Index, E.uint32(0))),
                  E.zero(Unit));
}

void Storage::storeUnit(Emitter &E, Id Index, Id Value) const {
  auto Store = [&](Id At) {
    E.emitVoid(Op::OpStore, {pointer(E, At), Value, accessOperands(E, true)});
  };
  if (isBuffer())
    E.ifElse(E.below(Index, Length), [&] { Store(Index); });
  else
    Store(clamp(E, Index));
}

Id Storage::updateUnit(Emitter &E, Id Index,
                       function_ref<Id(Id)> Update) const {
  if (!isBuffer())
    return Update(pointer(E, clamp(E, Index)));
  return E.orZero(E.below(Index, Length),
                  [&] { return Update(pointer(E, Index)); });
}

unsigned Storage::unitsOf(Emitter &E, Id Type) const {
  if (Type == Unit)
    return 1;
  return (Type == E.boolType() ? 4 : E.widthOf(Type) / 8) / UnitBytes;
}

Id Storage::load(Emitter &E, Id Index, Id Type) const {
  Ids Units;
  for (unsigned I = 0, Count = unitsOf(E, Type); I != Count; ++I)
    Units.push_back(loadUnit(E, E.add(Index, E.uint32(I))));
  return Type == Unit ? Units[0] : E.fromBits(Type, E.join(Units));
}

void Storage::store(Emitter &E, Id Index, Id Value) const {
  if (E.typeOf(Value) == Unit)
    return storeUnit(E, Index, Value);
  for (auto [I, Piece] : enumerate(E.slice(E.toBits(Value), UnitBytes * 8)))
    storeUnit(E, E.add(Index, E.uint32(I)), Piece);
}

Id emitAtomic(Emitter &E, Op Opcode, Id Pointer, Id Scope, Id Value,
              Id Expected) {
  Id Type = E.typeOf(Value), Relaxed = E.uint32(0);
  if (E.widthOf(Type) == 64)
    E.capability(Capability::Int64Atomics);
  return Expected ? E.emit(Opcode, Type,
                           {Pointer, Scope, Relaxed, Relaxed, Value, Expected})
                  : E.emit(Opcode, Type, {Pointer, Scope, Relaxed, Value});
}

Storage WorkgroupMemory::allocate(unsigned UnitBytes, uint32_t Count,
                                  StringRef Name) {
  Storage Result;
  Result.Class = StorageClass::Workgroup;
  Result.Unit = E.intType(UnitBytes * 8);
  Result.UnitBytes = UnitBytes;
  Result.Length = E.uint32(Count);
  Result.IsShared = true;
  if (!Untyped) {
    Result.Variable = E.variable(Result.Class, E.arrayType(Result.Unit, Count));
    E.name(Result.Variable, Name);
    Bytes += uint64_t(Count) * UnitBytes;
    return Result;
  }

  E.capability(Capability::WorkgroupMemoryExplicitLayoutKHR);
  if (UnitBytes < 4)
    E.capability(UnitBytes == 1
                     ? Capability::WorkgroupMemoryExplicitLayout8BitAccessKHR
                     : Capability::WorkgroupMemoryExplicitLayout16BitAccessKHR);
  if (!Block)
    Block = E.newId();
  Result.Variable = Block;
  Result.First = Bytes / UnitBytes;
  Result.ViewedAs = E.arrayType(Result.Unit, Result.First + Count, UnitBytes);
  // Matrix loads and stores want 16 bytes.
  Bytes += alignTo(uint64_t(Count) * UnitBytes, 16);
  return Result;
}

void WorkgroupMemory::finish() {
  if (!Block)
    return;
  Id Type = E.structType(E.arrayType(E.Word, Bytes / 4, 4));
  E.decorate(Type, spv::Decoration::Block);
  E.decorateMember(Type, 0, spv::Decoration::Offset, 0);
  E.global(Op::OpUntypedVariableKHR,
           E.untypedPointerType(StorageClass::Workgroup),
           {StorageClass::Workgroup, Type}, Block);
  E.name(Block, "groupshared");
}

} // namespace dxc::vulkan
