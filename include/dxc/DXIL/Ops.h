// The dx.op operations: recognising a call, and making one.
#ifndef DXC_DXIL_OPS_H
#define DXC_DXIL_OPS_H

#include "dxc/DXIL/ShaderModel.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/Twine.h"

namespace llvm {
class CallInst;
class Function;
class IRBuilderBase;
class Type;
class Value;
} // namespace llvm

namespace dxc {

/// Opcodes from 0x80000000 are experimental and will be renumbered.
enum class OpCode : uint32_t {
#define DXIL_OP(Name, Opcode, ...) Name = (Opcode),
#include "dxc/DXIL/Ops.def"
};

/// The attribute that DXC puts on an op's declaration, beside nounwind.
enum class DeclaredAttribute : uint8_t {
  None,
  ReadNone,
  ReadOnly,
  ArgMemOnly,
  NoDuplicate,
  NoReturn,
};

/// What an op really does, to resources and to what its operands point at.
enum class OpEffects : uint8_t {
  Pure,
  Reads,
  Writes,
  /// Also touches the module's own memory, or may not return.
  Anything,
};

enum class OpTrait : uint8_t {
  Wave = 1,
  Gradient = 2,
  Feedback = 4,
  Barrier = 8,
  LinAlg = 16,
  /// The result depends on which other lanes run the op.
  Convergent = 32,
};

struct OpOperand {
  llvm::StringRef Name;
  /// Spelled as in Ops.def.
  llvm::StringRef Type;
  bool MustBeConstant;
};

/// A row of Ops.def.
struct OpInfo {
  llvm::StringLiteral Name;
  OpCode Code;
  /// Ops of one class share their declarations, dx.op.CLASS.OVERLOAD.
  llvm::StringLiteral Class;
  llvm::StringLiteral Overloads;
  llvm::StringLiteral Result;
  llvm::StringLiteral Operands;
  DeclaredAttribute Declared;
  OpEffects Effects;
  uint8_t Traits;
  /// A bit for each Stage; Stage::Library is an exported function.
  uint16_t Stages;
  /// The first shader model 6.x that has the op.
  uint8_t MinMinor;
  /// The first for which a linker can replace it by older ops.
  uint8_t MinLinkedMinor;
  /// With the opcode.
  uint8_t NumOperands;

  bool has(OpTrait Trait) const { return Traits & uint8_t(Trait); }
  bool allows(Stage S) const { return Stages >> unsigned(S) & 1; }
  /// The operands after the opcode.
  llvm::SmallVector<OpOperand, 16> getOperands() const;
};

llvm::ArrayRef<OpInfo> getAllOps();
const OpInfo &getOpInfo(OpCode Code);

/// Null if \p Opcode is not an op's.
const OpInfo *lookupOp(uint64_t Opcode);

/// The first op of the class that \p F declares, or null.
const OpInfo *lookupOpClass(const llvm::Function &F);

/// True if \p F is named dx.op.*, whether or not the table has it.
bool isOpFunction(const llvm::Function &F);

/// Null unless \p V calls a dx.op declaration with an opcode of its class
/// and as many operands as that op has.
const OpInfo *getOpInfo(const llvm::Value *V);
std::optional<OpCode> getOpCode(const llvm::Value *V);
bool isOp(const llvm::Value *V, OpCode Code);

/// The types that \p F has for $0, $1...; a pointer is a TypedPointerType. An
/// error if \p F's name or signature is not that of an overload that \p Op
/// allows.
llvm::Expected<llvm::SmallVector<llvm::Type *, 4>>
getOverloads(const OpInfo &Op, const llvm::Function &F);

/// The declaration of an overload, added to \p M if it is missing.
llvm::Function *declareOp(llvm::Module &M, OpCode Code,
                          llvm::ArrayRef<llvm::Type *> Overloads = {});

/// \p Operands leaves out the opcode.
llvm::CallInst *createOp(llvm::IRBuilderBase &Builder, OpCode Code,
                         llvm::ArrayRef<llvm::Type *> Overloads,
                         llvm::ArrayRef<llvm::Value *> Operands,
                         const llvm::Twine &Name = "");

} // namespace dxc

#endif
