// Writes lowered LLVM IR as a SPIR-V Kernel module.
//
// LLVM's pointers have no pointee, so with typed pointers each value gets the
// one that its definition suggests, and a use that needs another gets a cast.
// Pointers in memory and in aggregates point to bytes.
#ifndef DXC_LIB_SPIRV_KERNEL_FROMLLVM_EMITTER_H
#define DXC_LIB_SPIRV_KERNEL_FROMLLVM_EMITTER_H

#include "Spirv/Core/Builder.h"
#include "Spirv/Kernel/Conventions.h"
#include "Spirv/Kernel/FromLLVM/Lowering.h"
#include "Spirv/Kernel/Kernels.h"
#include "Spirv/Kernel/Mangling.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Instructions.h"

#include <map>

namespace dxc::bridge {

class Emitter {
public:
  Emitter(const llvm::Module &Source, spirv::Module &M, Pointers Kind);
  llvm::Error run();

private:
  struct FunctionInfo {
    Id Result = 0;
    Id Type = 0;
    llvm::SmallSetVector<const llvm::Function *, 4> Callees;
    llvm::SmallSetVector<Id, 4> Globals;
    bool ForbidsContraction = false;
  };

  /// What the name of a __spirv_ function says.
  struct Builtin {
    enum {
      Instruction,
      OpenCL,
      Variable,
      AccessChain,
      SpecConstant,
      Import
    } Kind;
    const GrammarEntry *Entry = nullptr;
    const GrammarEntry *Rounding = nullptr;
    bool Saturates = false;
    llvm::SmallVector<Parameter> Parameters;
  };

  struct Phi {
    Id Result = 0;
    Id Type = 0;
    Words Incoming;
    llvm::SmallDenseMap<const llvm::BasicBlock *, const llvm::Value *, 4>
        Sources;
  };

  /// Reports that \p What is not supported, and returns a stand-in type.
  Id refuse(const llvm::Twine &What);

  // EmitTypes.cpp
  Id type(llvm::Type *T);
  /// For a variable or a pointee.
  Id storedType(llvm::Type *T);
  Id newType(llvm::Type *T);
  Id integerType(unsigned Bits);
  Id int4Type();
  Id matrixType(llvm::TargetExtType *Matrix);
  Id aggregateType(llvm::Type *T);
  spv::StorageClass storageClass(unsigned Space);
  Id pointerType(unsigned Space, Id Pointee);
  Id variable(spv::StorageClass Storage, Id Type, Id Initializer = 0);
  /// With the type that type() gives it.
  Id constant(const llvm::Constant *C);
  Id newConstant(const llvm::Constant *C);
  Id constantAddress(const llvm::Constant *C);
  Id constantComposite(const llvm::Constant *C);

  // EmitModule.cpp
  Id global(const llvm::GlobalVariable &Global);
  void describe(Id Target, const llvm::GlobalObject &Object);
  FunctionInfo &declare(const llvm::Function &F);
  Id parameterType(const llvm::Argument &Parameter, llvm::Type *Mangled);
  void emitFunction(const llvm::Function &F);
  void emitParameters(const llvm::Function &F);
  void emitEntryPoint(const llvm::Function &Kernel);

  // EmitInstructions.cpp
  /// With whichever pointee it has.
  Id value(const llvm::Value *V);
  Id castTo(Id Value, Id Type);
  Id valueAs(const llvm::Value *V, Id Type);
  /// With the type that type() gives it.
  Id plain(const llvm::Value *V) { return valueAs(V, type(V->getType())); }
  Id pointerTo(const llvm::Value *Pointer, llvm::Type *Pointee);
  Id label(const llvm::BasicBlock *Block) { return Locals.lookup(Block); }
  void emitBody(const llvm::Function &F);
  void feedPhis(const llvm::BasicBlock &From);
  Id emitInstruction(const llvm::Instruction &I);
  void emitTerminator(const llvm::Instruction &I);
  Id emitOperator(const llvm::Instruction &I, Op Opcode);
  Id emitCompare(const llvm::CmpInst &Compare);
  Id emitCast(const llvm::CastInst &Cast);
  Id emitIntegerCast(const llvm::CastInst &Cast);
  Id emitSpaceCast(Id Pointer, unsigned From, unsigned To);
  Id emitAlloca(const llvm::AllocaInst &Alloca);
  Id emitMemoryAccess(const llvm::Instruction &I);
  Id emitAddress(const llvm::GetElementPtrInst &GEP);
  Id emitElementAccess(const llvm::Instruction &I);
  Id emitCall(const llvm::CallInst &Call);

  // EmitBuiltins.cpp
  const Builtin &builtin(const llvm::Function &F);
  Id emitBuiltin(const llvm::CallInst &Call, const Builtin &What);
  Id emitVariableRead(const llvm::CallInst &Call, const GrammarEntry &Variable);
  Id emitSpecConstant(const llvm::CallInst &Call);
  Id emitMatrixElement(const llvm::CallInst &Call, const Builtin &What);
  Id emitOperation(const llvm::CallInst &Call, const Builtin &What);
  void addressMatrix(const llvm::CallInst &Call, const Builtin &What,
                     llvm::MutableArrayRef<Id> Operands);
  Id scaleStride(const llvm::Value *Stride, uint64_t Factor);
  void layOut(const llvm::CallInst &Call, const GrammarEntry &Entry,
              llvm::ArrayRef<Id> Operands, size_t &Next, Words &Out);
  void layOutEnumerants(const llvm::CallInst &Call,
                        const spirv::OperandInfo &Operand, uint32_t Word,
                        llvm::ArrayRef<Id> Operands, size_t &Next, Words &Out);
  void require(const GrammarEntry &Entry);
  void requireForOperands(const llvm::CallInst &Call, const GrammarEntry &Entry,
                          const Words &Operands);

  const llvm::Module &Source;
  const llvm::DataLayout &DL;
  const llvm::DataLayout DeviceLayout;
  spirv::Module &M;
  spirv::Builder B;
  const bool Untyped;
  FirstError Problem;
  unsigned Depth = 0;

  llvm::DenseMap<llvm::Type *, Id> Types;
  StoredTypes Stored;
  /// By SpecId and default.
  llvm::DenseMap<std::pair<uint32_t, const llvm::Value *>, Id> SpecConstants;
  llvm::DenseMap<const llvm::Constant *, Id> Constants;
  llvm::DenseMap<const llvm::GlobalVariable *, Id> Globals;
  /// The globals that the initializer of each refers to.
  llvm::DenseMap<Id, llvm::SmallVector<Id, 0>> Referenced;
  llvm::DenseMap<uint32_t, Id> BuiltInVariables;
  std::map<const llvm::Function *, FunctionInfo> Functions;
  llvm::DenseMap<const llvm::Function *, Builtin> Builtins;

  // For the function at hand.
  FunctionInfo *Current = nullptr;
  llvm::DenseMap<const llvm::Value *, Id> Locals;
  llvm::DenseMap<const llvm::PHINode *, Phi> Phis;
};

} // namespace dxc::bridge

#endif
