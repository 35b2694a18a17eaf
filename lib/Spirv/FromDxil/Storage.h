// Every kind of memory is an array of equal units in SPIR-V.
#ifndef DXC_LIB_SPIRV_FROMDXIL_STORAGE_H
#define DXC_LIB_SPIRV_FROMDXIL_STORAGE_H

#include "Spirv/FromDxil/Emitter.h"

namespace dxc::vulkan {

struct Storage {
  spv::StorageClass Class = spv::StorageClass::Function;
  Id Variable = 0;
  /// An integer type, or a cooperative matrix type.
  Id Unit = 0;
  unsigned UnitBytes = 4;
  /// How many units there are.
  Id Length = 0;
  /// The indices that lead from the variable to the array.
  Words Path;
  /// For an untyped variable, the type that Path starts in.
  Id ViewedAs = 0;
  /// The unit of the array at which this storage starts.
  uint32_t First = 0;
  /// Whether other invocations may write it.
  bool IsShared = false;
  bool IsCoherent = false;
  bool IsNonUniform = false;

  Id pointer(Emitter &E, Id Index) const;
  /// The memory operands of a load or a store.
  Words accessOperands(Emitter &E, bool Writes) const;
  /// The scope of atomics.
  Id scope(Emitter &E) const;

  // A buffer reads zero and ignores writes out of range. Elsewhere the result
  // is undefined, but must not reach other memory, so the index is clamped.
  Id loadUnit(Emitter &E, Id Index) const;
  void storeUnit(Emitter &E, Id Index, Id Value) const;
  /// Calls \p Update with a pointer for atomics, and returns its result.
  Id updateUnit(Emitter &E, Id Index, llvm::function_ref<Id(Id)> Update) const;

  /// A scalar or a tile of \p Type, in as many units as it takes.
  unsigned unitsOf(Emitter &E, Id Type) const;
  Id load(Emitter &E, Id Index, Id Type) const;
  void store(Emitter &E, Id Index, Id Value) const;

private:
  bool isBuffer() const { return Class == spv::StorageClass::StorageBuffer; }
  Id clamp(Emitter &E, Id Index) const;
};

/// A relaxed atomic, as all of DXIL's are. \p Expected is for a
/// compare-exchange.
Id emitAtomic(Emitter &E, Op Opcode, Id Pointer, Id Scope, Id Value,
              Id Expected = 0);

/// Hands out Workgroup memory. With untyped pointers it is all one block.
class WorkgroupMemory {
public:
  WorkgroupMemory(Emitter &E, bool Untyped) : E(E), Untyped(Untyped) {}

  Storage allocate(unsigned UnitBytes, uint32_t Count, llvm::StringRef Name);
  /// Call it after the last allocation.
  void finish();
  uint64_t size() const { return Bytes; }

private:
  Emitter &E;
  bool Untyped;
  Id Block = 0;
  uint64_t Bytes = 0;
};

} // namespace dxc::vulkan

#endif
