// Turns functions into steps.
#ifndef DXC_LIB_DXILRUN_INTERPRETER_DECODER_H
#define DXC_LIB_DXILRUN_INTERPRETER_DECODER_H

#include "DxilRun/Interpreter/BlockOrder.h"
#include "DxilRun/Interpreter/Symbols.h"

#include "llvm/IR/IntrinsicInst.h"

namespace dxc {
class HandleTracer;
} // namespace dxc

namespace dxc::run {

/// Each function that gives a bool says whether it could decode its
/// instruction.
class Decoder {
public:
  static constexpr uint32_t MaxRows = 1 << 21, MaxSteps = 1 << 21;

  Decoder(Code &C, llvm::ArrayRef<const llvm::Module *> Libraries)
      : C(C), Globals(C, Libraries) {}

  llvm::Error run(bool FlushesByDefault);

private:
  // Decoder.cpp: functions, blocks and registers.
  Routine *getRoutine(const llvm::Function &F);
  llvm::Error decodeFunction(const llvm::Function &F);
  void addInitializers(const llvm::Module &Library);
  bool isTooLarge() const;
  void decodeBlock(const llvm::BasicBlock &Block);
  bool place(const llvm::Value *V);
  bool placeOperands(const llvm::User &Reader);
  bool decodeTerminator(const llvm::Instruction &I);
  std::optional<Edge> makeEdge(const llvm::BasicBlock *From,
                               const llvm::BasicBlock *To);

  Slot allocate(llvm::Type *T);
  /// \p V must have been placed.
  Slot slot(const llvm::Value *V) const { return Slots.at(V); }
  /// Element \p I of a vector; a scalar stands for all of them.
  Slot element(const llvm::Value *V, unsigned I);
  Slot member(Slot Whole, llvm::Type *T, llvm::ArrayRef<unsigned> Path);
  /// Gives the current instruction rows of its own.
  Slot define() { return Slots[Current] = allocate(Current->getType()); }
  /// Lets it share those of another value.
  bool alias(uint32_t Row);
  Step &emit(Handler Run, Slot Result = {}, llvm::ArrayRef<Slot> Operands = {});
  void emitCopy(Slot To, Slot From);
  template <typename T> llvm::ArrayRef<T> keep(llvm::ArrayRef<T> List) {
    return List.empty() ? llvm::ArrayRef<T>() : List.copy(C.Arena);
  }

  // DecodeInstructions.cpp.
  bool decodeInstruction(const llvm::Instruction &I);
  bool decodeOperator(unsigned Opcode, llvm::ArrayRef<const llvm::Value *> In);
  bool decodeElementwise(std::optional<Operation> Compute,
                         llvm::ArrayRef<const llvm::Value *> In);
  Slot flush(Slot Scalar);
  void emitComputation(Operation Compute, Slot Result, llvm::ArrayRef<Slot> In);
  bool decodeBitCast(const llvm::Value *From);
  bool decodeSelect(const llvm::SelectInst &I);
  bool decodeExtraction(const llvm::ExtractElementInst &I);
  bool decodeInsertion(const llvm::Instruction &I);
  bool decodeShuffle(const llvm::ShuffleVectorInst &I);
  bool decodeAddress(const llvm::GEPOperator &I);
  bool decodeLoad(const llvm::LoadInst &I);
  bool decodeUpdate(const llvm::AtomicRMWInst &I);

  // DecodeCalls.cpp.
  bool decodeCall(const llvm::CallInst &I);
  bool decodeIntrinsic(const llvm::IntrinsicInst &I);
  bool decodeOp(const OpCall &Op);
  bool decodeArithmeticOp(const OpCall &Op);
  bool decodeReduction(const OpCall &Op);
  bool describeHandle(const OpCall &Op, Step &Into);

  Code &C;
  Symbols Globals;
  llvm::DenseMap<const llvm::Value *, Slot> Slots;
  llvm::MapVector<const llvm::Function *, Routine *> Routines;
  std::vector<const Routine *> Initializers;
  llvm::DenseMap<std::pair<const llvm::Function *, const OpInfo *>, bool>
      IsOverload;
  /// The indices that have the non-uniform mark, or a term that does.
  llvm::SmallPtrSet<const llvm::Value *, 4> NonUniform;
  bool FlushesDenormals = false;
  /// The rows that never hold a denormal float.
  llvm::DenseSet<uint32_t> Normal;

  // Of the function at hand.
  const Unit *Home = nullptr;
  const HandleTracer *Handles = nullptr;
  const BlockOrder *Order = nullptr;
  const Routine *Self = nullptr;
  uint32_t Loop = NoLoop;
  const llvm::Instruction *Current = nullptr;
  llvm::DenseMap<uint32_t, Slot> FlushedInBlock;
  /// Those of the current terminator, by their targets.
  llvm::SmallDenseMap<const llvm::BasicBlock *, std::optional<Edge>> Edges;
  /// A phi itself would search all its blocks for each edge.
  llvm::DenseMap<std::pair<const llvm::PHINode *, const llvm::BasicBlock *>,
                 const llvm::Value *>
      PhiInputs;
  llvm::SmallVector<std::pair<const llvm::Instruction *, Slot>, 4> Ready;
};

} // namespace dxc::run

#endif
