// Turns a SPIR-V module into LLVM IR for spir or spir64.
//
// SPIRV-Tools cannot validate the INTEL instructions, so nothing about the
// input is trusted: types are checked before IR is built from them.
#ifndef DXC_LIB_SPIRV_KERNEL_TOLLVM_TRANSLATOR_H
#define DXC_LIB_SPIRV_KERNEL_TOLLVM_TRANSLATOR_H

#include "Spirv/Kernel/Conventions.h"
#include "Spirv/Kernel/Kernels.h"
#include "Spirv/Kernel/Mangling.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/NoFolder.h"

#include <map>
#include <set>

namespace dxc::bridge {

/// Of a vector, an array or a struct; otherwise 0.
uint64_t numMembers(llvm::Type *T);

inline bool isVariable(spirv::Instruction I) {
  return I.is(Op::OpVariable) || I.is(Op::OpUntypedVariableKHR);
}

class Translator {
public:
  Translator(const spirv::Module &M, llvm::Module &Out,
             const Specialization &Chosen);
  llvm::Error run();

private:
  using Inst = spirv::Instruction;
  using Value = llvm::Value;
  using Type = llvm::Type;

  /// A type, and how it lies in memory.
  struct TypeInfo {
    Type *Ty = nullptr;
    Inst Definition;
    uint64_t Size = 0;
    /// Ty, with arrays for vectors of booleans: LLVM packs those into bits,
    /// which have no address.
    Type *Stored = Ty;
    /// LLVM lays Stored out in the same way. Otherwise, as with many of
    /// Vulkan's blocks, members are reached by byte offsets and moved one by
    /// one.
    bool IsNatural = true;
    uint64_t Stride = 0;                 ///< Of an array or a vector.
    llvm::SmallVector<uint64_t> Offsets; ///< Of a struct.
    unsigned Depth = 0;
    uint64_t NumLeaves = 1;
    bool HasVolatileMember = false;

    Id member(uint64_t Index) const {
      return Definition.operand(Ty->isStructTy() ? Index : 0);
    }
    uint64_t offset(uint64_t Index) const {
      return Ty->isStructTy() ? Offsets[Index] : Index * Stride;
    }
  };

  /// A constant or a built-in variable that takes code.
  struct DeferredInfo {
    unsigned Depth = 0;
    /// A specialization constant that it depends on.
    std::optional<uint32_t> SpecId;
  };

  // These report a problem and return null.
  std::nullptr_t refuse(const llvm::Twine &What);
  std::nullptr_t invalid(const llvm::Twine &Why);
  std::nullptr_t mismatch() { return invalid("the types do not fit"); }

  // Module.cpp
  void readAnnotations();
  void checkDecoration(uint32_t Kind);
  /// The operands of a decoration, if \p Target or its member has it.
  std::optional<llvm::ArrayRef<uint32_t>>
  decoration(Id Target, spv::Decoration Kind, uint32_t Member = NoMember) const;
  std::optional<uint32_t> decorationWord(Id Target, spv::Decoration Kind,
                                         uint32_t Member = NoMember) const;
  void nameAndLink(Id Target, llvm::GlobalObject &Object, bool IsDefined);
  void claimName(llvm::GlobalObject &Object, llvm::StringRef Name);
  void setName(Id Source, Value &V);
  llvm::MaybeAlign declaredAlignment(Id Target) const;
  void translateGlobal(Inst I);
  Value *globalVariable(Inst I);
  Value *shareMemory(llvm::WeakTrackingVH &Shared,
                     llvm::GlobalVariable &Global);
  llvm::Function *function(Id FunctionId);
  void declareFunction(const spirv::Function &F);
  void addParameterAttributes(Inst Parameter, llvm::Argument &Argument);
  void translateEntryPoint(Inst I);
  void translateExecutionMode(Inst I);
  void takeWorkgroupSize(llvm::Function &Kernel);
  void setSizes(llvm::Function &Kernel, llvm::StringRef Name,
                llvm::ArrayRef<uint32_t> Sizes, bool AreIds);
  llvm::Error translateBody(const spirv::Function &F);
  void completePhi(Inst I, llvm::PHINode &Phi);
  bool isDebugInfo(Inst I) const;
  std::string instructionSet(Inst I) const;

  // Types.cpp
  /// Stand-ins after a problem: i32, and poison of i32.
  const TypeInfo &info(Id TypeId);
  Type *type(Id TypeId) { return info(TypeId).Ty; }
  Value *value(Id ValueId);
  llvm::BasicBlock *block(Id Label);
  void declareType(Inst I);
  Type *newType(Inst I);
  Type *numberType(Inst I);
  Type *matrixType(Inst I);
  Type *aggregateType(Inst I);
  Type *pointerType(spv::StorageClass Storage);
  Type *storedType(const TypeInfo &Info);
  void layOut(TypeInfo &Info);

  // Constants.cpp
  /// Null if it is deferred.
  Value *constant(Inst I);
  llvm::Constant *scalarConstant(Inst I);
  Value *specConstant(Inst I);
  Value *constantComposite(Inst I);
  Value *constantOperation(Inst I);
  bool deferWithOperands(Inst I, bool TakesCode);
  Value *computeInner(Inst I);
  Value *materialize(Inst I);
  /// For where LLVM takes nothing but a constant; \p What names that place.
  llvm::Constant *fixedValue(Id ValueId, llvm::StringRef What);
  uint64_t number(Id ValueId, llvm::StringRef What);

  // Volatile.cpp
  void findVolatileMemory();
  bool isDeclaredVolatile(Id Target, uint32_t Member = NoMember) const;
  bool isVolatile(Id Pointer) const;

  // Instructions.cpp
  void translate(Inst I);
  Value *compute(Inst I);
  Value *operation(Inst I);
  Value *terminator(Inst I);
  Value *arithmetic(Inst I, unsigned Opcode);
  Value *unary(Inst I);
  Value *modulo(Inst I);
  Value *compare(Inst I, llvm::CmpInst::Predicate Predicate);
  Value *convert(Inst I, unsigned Opcode);
  Value *bitcast(Value *V, Type *To);
  Value *functionCall(Inst I);
  void addFlags(Inst I, Value *Result);

  // Composites.cpp
  llvm::SmallVector<Value *> constituents(Inst I);
  Value *construct(Inst I);
  Value *extract(Value *Composite, llvm::ArrayRef<uint32_t> Indices);
  Value *insert(Value *Composite, Value *Member,
                llvm::ArrayRef<uint32_t> Indices);
  Value *shuffle(Inst I);
  Value *dynamicElement(Inst I);
  Value *copyLogical(Value *From, Type *To);
  bool canExpand(const TypeInfo &Info);

  // Memory.cpp
  Value *pointer(Id ValueId);
  /// The type that a pointer is declared or was made to point to; 0 if none.
  Id pointeeOf(Id Pointer) const;
  void inheritPointee(Inst Copy);
  Id variableContents(Inst I);
  static Id variableInitializer(Inst I);
  Type *storageType(const TypeInfo &Info);
  Value *localVariable(Inst I);
  Value *accessChain(Inst I);
  Value *step(Value *Base, Value *Index, uint64_t Stride);
  Value *memoryAccess(Inst I);
  Value *copyMemory(Inst I);
  Value *load(Id TypeId, Value *From, llvm::MaybeAlign Alignment,
              bool IsVolatile);
  Value *store(Id TypeId, Value *V, Value *To, llvm::MaybeAlign Alignment,
               bool IsVolatile);
  llvm::Align defaultAlignment(Type *T) const;
  Value *arrayLength(Inst I);

  // Builtins.cpp
  llvm::CallInst *call(llvm::StringRef Name, Type *Result,
                       llvm::ArrayRef<Value *> Arguments,
                       llvm::ArrayRef<Parameter> Parameters = {});
  Value *readBuiltIn(Inst Variable);
  Value *builtInVariable(Inst Variable);
  Value *instructionCall(Inst I);
  Value *extendedCall(Inst I);
  std::string builtinName(Inst I, const GrammarEntry &Entry);
  Value *kernelOperand(Id Operand, spirv::OperandKind Kind);
  llvm::SmallVector<Parameter>
  describeArguments(const GrammarEntry &Entry, Type *Result,
                    llvm::ArrayRef<Id> Operands,
                    llvm::ArrayRef<Value *> Arguments);
  Value *divideExactly(Value *Stride, uint64_t Divisor);
  Type *addressMatrix(Inst I, unsigned StrideIndex,
                      llvm::MutableArrayRef<Value *> Arguments);

  static constexpr uint32_t NoMember = ~0U;

  const spirv::Module &M;
  llvm::Module &Out;
  const Specialization &Chosen;
  llvm::LLVMContext &Context;
  llvm::IRBuilder<llvm::NoFolder> B;
  bool IsVulkan = false;
  FirstError Problem;

  llvm::DenseMap<Id, Inst> Names;
  llvm::DenseMap<std::pair<Id, uint32_t>,
                 llvm::SmallVector<llvm::ArrayRef<uint32_t>, 1>>
      Decorations;
  std::map<Id, TypeInfo> Types;
  llvm::DenseMap<Id, llvm::WeakTrackingVH> Globals;
  /// Built-in variables, and constants that hold matrices or can still be set:
  /// each function that uses one makes its own.
  llvm::DenseMap<Id, DeferredInfo> Deferred;
  std::set<uint32_t> SpecIds;
  bool HasVolatileMemory = false;
  /// Whether two bindings may be the same memory.
  bool HasAliasedBindings = false;
  /// Whether each pointer that was derived from another is volatile.
  llvm::DenseMap<Id, bool> DerivedVolatile;
  llvm::DenseMap<Id, Id> UntypedPointees;
  llvm::DenseMap<llvm::GlobalVariable *, llvm::GlobalVariable *> BufferSizes;
  /// Vulkan's variables that are the same memory: a set and a binding, or none.
  std::map<std::optional<std::pair<uint32_t, uint32_t>>, llvm::WeakTrackingVH>
      SharedMemory;
  std::map<std::pair<std::string, llvm::FunctionType *>, llvm::Function *>
      Declarations;
  Inst WorkgroupSize; ///< The constant that is this built-in, if any.

  // For the function at hand.
  llvm::DenseMap<Id, Value *> Locals;
  llvm::Instruction *PrologueEnd = nullptr;
  std::vector<std::pair<Inst, llvm::PHINode *>> Phis;
  llvm::SmallVector<llvm::WeakTrackingVH> MaybeUnused;
};

} // namespace dxc::bridge

#endif
