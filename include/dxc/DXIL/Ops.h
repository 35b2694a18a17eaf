// The dx.op operations: recognising a call, and making one. OpCall.h reads the
// operands of a call.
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
#define DXIL_RECORD(Name, Opcode, ...) Name = (Opcode),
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
  /// Takes derivatives across its quad.
  Gradient = 2,
  Feedback = 4,
  Barrier = 8,
  LinAlg = 16,
  /// The result depends on which other lanes run the op.
  Convergent = 32,
};

/// More that an op may be, beside its traits.
enum class OpProperty : uint16_t {
  /// A function of its numbers alone, which may run on any of them.
  Arithmetic = 1 << 0,
  /// The first two inputs may be swapped.
  Commutative = 1 << 1,
  /// Devices differ in the last bits of the result.
  Approximate = 1 << 2,
  Atomic = 1 << 3,
  /// Gives a handle to a resource, and not from another handle.
  CreatesHandle = 1 << 4,
  /// Before shader model 6.7, its texel offsets must be constants.
  LiteralOffsets = 1 << 5,
  RayQuery = 1 << 6,
  EndsInvocation = 1 << 7,
  /// A shader may call it in only one place.
  SingleCall = 1 << 8,
  // Which signature it loads a component of, or stores one to.
  LoadsInput = 1 << 9,
  LoadsControlPoint = 1 << 10,
  StoresOutput = 1 << 11,
  /// Patch constants, or the outputs of a mesh's primitives.
  AccessesPatch = 1 << 12,
};

/// How the result of an op varies across the active lanes of a wave.
enum class OpUniformity : uint8_t {
  Uniform,
  /// Equal operands give equal results.
  FollowsOperands,
  PerLane,
};

/// The entries of !dx.counters that ops add to.
enum class OpCounter : uint8_t {
  Atomics,
  Barriers,
  Floats,
  Ints,
  Uints,
  Cuts,
  Emits,
  SignatureLoads,
  SignatureStores,
  Loads,
  Stores,
  Samples,
  BiasedSamples,
  ComparingSamples,
  GradientSamples,
};

enum class OperandRole : uint8_t {
#define DXIL_ROLE(Name, Accessor) Name,
#include "dxc/DXIL/OperandRoles.def"
};

/// When the validator refuses undef for an operand. Ops take undef for what
/// does not apply to their resource.
enum class OperandNeed : uint8_t {
  Optional,
  Defined,
  IfStructured,
  IfMultisampled,
  /// If the op's mask has this component.
  IfInMask,
  /// One for each dimension of the texture.
  PerDimension,
  /// Likewise, and one more for the layer of an array.
  PerCoordinate,
  /// One for each dimension, unless the first is undef or it is a cube.
  AllOrNone,
};

/// What an operand may be, if it is a constant.
enum class OperandRange : uint8_t {
  Any,
  /// From zero to OpOperand::Max.
  Enumeration,
  Finite,
  /// From -16 to 15.99.
  MipBias,
  // Within what the shader declares.
  CBufferByte,
  CBufferRow,
  Register,
  SignatureRow,
  InputVertex,
};

struct OpOperand {
  /// For people. Code goes by Role.
  llvm::StringRef Name;
  /// Spelled as in Ops.def.
  llvm::StringRef Type;
  bool MustBeConstant;
  OperandRole Role = OperandRole::Input;
  /// Counts the operands of this role, which are adjacent.
  uint8_t Position = 0;
  OperandNeed Need = OperandNeed::Optional;
  OperandRange Range = OperandRange::Any;
  uint8_t Max = 0;
};

/// A record of Ops.def.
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
  OpUniformity Uniformity;
  uint16_t Properties;
  /// A bit for each OpCounter.
  uint16_t Counters;
  /// The shader flags that a call sets, beside those that follow from its
  /// traits, its types and its operands.
  uint64_t Flags;
  const OpOperand *FirstOperand;

  bool has(OpTrait Trait) const { return Traits & uint8_t(Trait); }
  bool has(OpProperty Property) const {
    return Properties & uint16_t(Property);
  }
  bool addsTo(OpCounter Counter) const {
    return Counters >> unsigned(Counter) & 1;
  }
  bool allows(Stage S) const { return Stages >> unsigned(S) & 1; }
  /// The operands after the opcode.
  llvm::ArrayRef<OpOperand> operands() const {
    return {FirstOperand, NumOperands - 1U};
  }
  /// A copy of operands().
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
