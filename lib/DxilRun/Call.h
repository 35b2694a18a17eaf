// What a client sees of a running wave. All of it is valid only during the call
// of World that gets it.
#ifndef DXC_LIB_DXILRUN_CALL_H
#define DXC_LIB_DXILRUN_CALL_H

#include "DXIL/EntryPoints.h"
#include "DxilRun/Storage.h"

#include "dxc/DXIL/Ops.h"

namespace dxc::run {

class Wave;
struct Step;

/// What a handle stands for.
struct Descriptor {
  /// Null for a descriptor heap. Each library has its own record.
  const Resource *Declared = nullptr;
  /// In the declared array, from zero; or in the heap.
  uint32_t Index = 0;
  bool IsSamplerHeap = false;
  bool IsNonUniform = false;
  /// Those of the last annotateHandle, or else the record's.
  ResourceProperties Properties;
};

/// For a message: the name of a resource, or its register or place in a heap.
std::string describe(const Descriptor &Which);

/// One of the scalars that make up a type.
struct Leaf {
  llvm::Type *Type;
  /// In memory, by DXIL's layout.
  uint32_t Offset;
  /// In the interpreter's registers, from the value's first.
  uint32_t Row;
  /// A pointer has 64, and a handle or another object 32.
  uint8_t Bits;

  unsigned getBytes() const { return (Bits + 7) / 8; }
};

/// An LLVM value in all lanes. Structs, arrays and vectors are flat lists of
/// scalars, which \p I counts.
class Values {
public:
  Values(uint32_t *Words, LaneMask *Undefined, unsigned Width,
         llvm::ArrayRef<Leaf> Leaves)
      : Words(Words), Undefined(Undefined), Width(Width), Leaves(Leaves) {}

  llvm::ArrayRef<Leaf> leaves() const { return Leaves; }
  unsigned size() const { return Leaves.size(); }
  llvm::Type *type(unsigned I = 0) const { return Leaves[I].Type; }

  /// The low word of the first scalar, for each lane.
  const uint32_t *words() const { return Words; }
  LaneMask undefined(unsigned I = 0) const { return Undefined[Leaves[I].Row]; }
  uint64_t bits(unsigned Lane, unsigned I = 0) const {
    const uint32_t *Low = &Words[Leaves[I].Row * Width + Lane];
    return Leaves[I].Bits > 32 ? uint64_t(Low[Width]) << 32 | *Low : *Low;
  }
  Scalar get(unsigned Lane, unsigned I = 0) const {
    return {bits(Lane, I), undefined(I).has(Lane)};
  }
  /// Drops the bits that the scalar has no room for.
  void set(unsigned Lane, Scalar Value, unsigned I = 0) const {
    const Leaf &Part = Leaves[I];
    uint64_t Bits = Value.Bits & UINT64_MAX >> (64 - Part.Bits);
    uint32_t *Low = &Words[Part.Row * Width + Lane];
    *Low = Bits;
    if (Part.Bits > 32)
      Low[Width] = Bits >> 32;
    Undefined[Part.Row].set(Lane, Value.IsUndefined);
  }

  /// For a half, a float or a double. setReal rounds to nearest even.
  double real(unsigned Lane, unsigned I = 0) const;
  void setReal(unsigned Lane, double Value, unsigned I = 0) const;

private:
  uint32_t *Words;
  LaneMask *Undefined;
  unsigned Width;
  llvm::ArrayRef<Leaf> Leaves;
};

class WaveView {
public:
  explicit WaveView(Wave &W) : W(W) {}

  /// Those that are active, helpers included.
  LaneMask lanes() const;
  LaneMask helpers() const;
  /// The flattened index of a lane's thread in the launch.
  uint32_t thread(unsigned Lane) const;

  /// Null if \p Handle is undefined, or was never set.
  const Descriptor *describe(Scalar Handle) const;
  Scalar makeHandle(const Descriptor &Which) const;

  /// The address of the first byte of \p Memory, which must outlive the launch.
  Scalar makePointer(Storage &Memory) const;
  /// The scalars of \p T, valid as long as the program; none if it is too
  /// large.
  llvm::ArrayRef<Leaf> getLeaves(llvm::Type *T) const;
  /// \p Part of what \p Pointer points at in \p Lane. Out of bounds, a load is
  /// undefined and a store is dropped.
  Scalar load(unsigned Lane, Scalar Pointer, const Leaf &Part) const;
  void store(unsigned Lane, Scalar Pointer, const Leaf &Part,
             Scalar Value) const;

protected:
  Wave &W;
};

/// A wave's call of a function.
class Invocation : public WaveView {
public:
  Invocation(Wave &W, const Step &S) : WaveView(W), S(S) {}

  Values argument(unsigned I) const;
  /// Empty for void.
  Values result() const;

private:
  const Step &S;
};

enum class Axis : uint8_t { X, Y };

/// A wave's call of an op.
class Call : public WaveView {
public:
  Call(Wave &W, const Step &S) : WaveView(W), S(S) {}

  const OpInfo &op() const;
  const llvm::CallInst &instruction() const;

  /// \p Position counts as in OpInfo::operands().
  Values operand(unsigned Position) const;
  /// The op must have it.
  Values operand(OperandRole Role, unsigned I = 0) const;
  /// How many operands have \p Role.
  unsigned count(OperandRole Role) const;
  /// Empty for void.
  Values result() const;

  /// The coarse derivative of coordinate \p I. Nothing if a lane of the quad
  /// that it needs did not compute that value.
  std::optional<double> derive(unsigned I, unsigned Lane, Axis Along) const;

private:
  const Step &S;
};

} // namespace dxc::run

#endif
