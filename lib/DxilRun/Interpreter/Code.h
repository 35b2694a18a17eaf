// The decoded form of a program.
//
// A wave's registers are rows, each with a 32-bit word for every lane. A value
// takes consecutive rows, one for each scalar and two for one of 64 bits. DXIL
// has no recursion, so each value and each local variable has a fixed place.
#ifndef DXC_LIB_DXILRUN_INTERPRETER_CODE_H
#define DXC_LIB_DXILRUN_INTERPRETER_CODE_H

#include "DXIL/Arithmetic.h"
#include "DXIL/LinAlg.h"
#include "DXIL/ShaderInfo.h"
#include "DxilRun/Interpreter/Memory.h"
#include "DxilRun/Interpreter/Shapes.h"

#include <deque>

namespace dxc::run {

/// Where a value is.
struct Slot {
  uint32_t Row = 0;
  const Shape *Form = nullptr;

  uint32_t countRows() const { return Form->Rows; }
};

struct Move {
  uint32_t To, From, Rows;
};

/// A way out of a block.
struct Edge {
  uint32_t Target = 0;
  /// They set the target's phis, and may run one after the other.
  llvm::ArrayRef<Move> Moves;
  /// Of a switch, whose first edge is the default.
  uint64_t Case = 0;
};

/// Loops are numbered from one.
constexpr uint32_t NoLoop = 0;

/// A function's blocks are numbered so that the lowest with waiting lanes is
/// the one to run next.
struct Block {
  static constexpr uint32_t NotCounted = UINT32_MAX;

  uint32_t FirstStep = 0, Steps = 0;
  /// In Code::Counted.
  uint32_t Number = NotCounted;
  /// The loop that it is the header of.
  uint32_t Heads = NoLoop;
};

struct Routine {
  uint32_t FirstBlock = 0;
  llvm::SmallVector<Slot, 4> Parameters;
  Slot Result;
};

/// What is known of the module that an instruction is in.
struct Unit {
  const llvm::Module *M;
  ShaderInfo Info;
  MatrixTypes Matrices;
  /// Its 16-bit numbers take 32 bits in buffers.
  bool HasMinimumPrecision;
};

struct Step;
using Handler = void (*)(Wave &, const Step &);

struct Step {
  Handler Run = nullptr;
  Slot Result;
  /// For an op, those after the opcode.
  llvm::ArrayRef<Slot> Operands;
  Operation Compute;

  // What else a step needs. Each handler says which it reads.
  uint64_t Constant = 0;
  llvm::ArrayRef<int64_t> Strides;
  llvm::ArrayRef<Edge> Edges;
  const OpInfo *Op = nullptr;
  const Routine *Callee = nullptr;
  const Descriptor *Template = nullptr;

  const llvm::Instruction *Source = nullptr;
  const Unit *Home = nullptr;
  /// The innermost one around it.
  uint32_t Loop = NoLoop;
  /// Whether World::nudge may change the result.
  bool IsInexact = false;
  /// For World::trace: the values that have become ready since the last step.
  llvm::ArrayRef<std::pair<const llvm::Instruction *, Slot>> Ready;
};

/// What a pointer can point into.
struct Variable {
  enum Space : uint8_t { Private, Shared, ReadOnly, Resources };

  Space Kind = ReadOnly;
  /// In the memory of its kind. For Resources, Size is that of one element.
  uint32_t Start = 0, Size = 0;
  const llvm::Value *Source = nullptr;
  const Resource *Declared = nullptr;
};

/// As a Scalar, the offset is the low word.
struct Pointer {
  static constexpr int32_t FarAway = INT32_MIN;
  static constexpr uint64_t NonUniformBit = uint64_t(1) << 63;

  /// In Code::Variables, or past them for the client's memory. Zero is null.
  uint32_t Object = 0;
  int32_t Offset = 0;
  bool IsNonUniform = false;

  static Pointer unpack(uint64_t Bits) {
    return {llvm::Hi_32(Bits & ~NonUniformBit), int32_t(Bits),
            bool(Bits & NonUniformBit)};
  }
  uint64_t pack() const {
    return llvm::Make_64(Object, Offset) | (IsNonUniform ? NonUniformBit : 0);
  }
  /// An offset never wraps round into range.
  Pointer operator+(int64_t Bytes) const {
    bool Fits = Offset != FarAway && llvm::isInt<32>(Bytes) &&
                llvm::isInt<32>(Offset + Bytes);
    return {Object, Fits ? int32_t(Offset + Bytes) : FarAway, IsNonUniform};
  }
};

struct Code {
  explicit Code(const llvm::Function &Entry)
      : Entry(Entry), Types(Entry.getDataLayout()) {}

  const llvm::Function &Entry;
  /// Only a cache.
  mutable Shapes Types;
  std::deque<Unit> Units;
  std::deque<Routine> Routines;
  const Routine *Main = nullptr;
  /// Calls the initialisers, and then Main.
  uint32_t RootBlock = 0;
  /// The step of that call, which has Main's parameters and result.
  uint32_t MainCall = 0;

  std::vector<Step> Steps;
  std::vector<Block> Blocks;
  /// For each loop, the one around it.
  std::vector<uint32_t> OuterLoops = {NoLoop};
  std::vector<const llvm::BasicBlock *> Counted;
  /// The place of each in Counted.
  llvm::DenseMap<const llvm::BasicBlock *, uint32_t> Numbers;

  uint32_t Rows = 0;
  struct ConstantRow {
    uint32_t Row, Word;
    bool IsUndefined;
  };
  std::vector<ConstantRow> Constants;

  std::vector<Variable> Variables = {Variable()};
  /// What each kind of memory starts as.
  MarkedBytes Private, Shared, ReadOnly;

  bool UsesQuads = false;
  bool WaveOpsIncludeHelpers = false;
  llvm::BumpPtrAllocator Arena;
};

} // namespace dxc::run

#endif
