// Adds to a module, putting each instruction in its section and declaring
// capabilities, types and constants once.
#ifndef DXC_LIB_SPIRV_CORE_BUILDER_H
#define DXC_LIB_SPIRV_CORE_BUILDER_H

#include "Spirv/Core/Module.h"

#include "llvm/ADT/DenseMap.h"

namespace dxc::spirv {

class Builder {
public:
  /// Reuses what \p M already has of OpUndef and of the declarations that
  /// SPIR-V allows only once.
  explicit Builder(Module &M);

  Module &module() const { return M; }

  /// Also declares its extension, if no version of core SPIR-V has it.
  void capability(spv::Capability Capability);
  bool hasCapability(spv::Capability Capability) const;
  void extension(llvm::StringRef Name);
  Id importSet(llvm::StringRef Name);
  /// Replaces any earlier one.
  void memoryModel(spv::AddressingModel Addressing, spv::MemoryModel Memory);
  void entryPoint(spv::ExecutionModel Model, Id Function, llvm::StringRef Name,
                  llvm::ArrayRef<Id> Interface);
  void executionMode(Id Function, spv::ExecutionMode Mode,
                     const Words &Operands = {});

  /// An empty name adds nothing.
  void name(Id Target, llvm::StringRef Name);
  void decorate(Id Target, spv::Decoration Kind, const Words &Operands = {});
  void decorateMember(Id Struct, unsigned Member, spv::Decoration Kind,
                      const Words &Operands = {});

  /// Any type or constant: the same arguments give the same id.
  Id type(Op Opcode, const Words &Operands = {});
  Id constant(Op Opcode, Id Type, const Words &Operands = {});
  /// A declaration that is never shared. \p Result 0 asks for a new id.
  Id global(Op Opcode, Id Type, const Words &Operands, Id Result = 0);

  // Number and matrix types declare their capabilities.
  Id voidType() { return type(Op::OpTypeVoid); }
  Id boolType() { return type(Op::OpTypeBool); }
  Id intType(unsigned Width, bool Signed = false);
  Id floatType(unsigned Width);
  Id vectorType(Id Element, unsigned Count);
  /// A \p Stride other than 0 becomes the type's ArrayStride.
  Id arrayType(Id Element, uint32_t Count, uint32_t Stride = 0);
  Id runtimeArrayType(Id Element, uint32_t Stride = 0);
  /// Always a new type, for the caller to name and decorate.
  Id structType(llvm::ArrayRef<Id> Members);
  Id pointerType(spv::StorageClass Storage, Id Pointee);
  Id untypedPointerType(spv::StorageClass Storage);
  Id functionType(Id Result, llvm::ArrayRef<Id> Parameters = {});
  Id cooperativeMatrixType(Id Component, spv::Scope Scope, uint32_t Rows,
                           uint32_t Columns, spv::CooperativeMatrixUse Use);

  Id boolean(bool Value);
  /// An integer or a float of type \p Type with these low bits.
  Id number(Id Type, uint64_t Bits);
  /// A 32-bit unsigned integer, from a number or an enumerant.
  template <typename T> Id uint32(T Value) {
    return number(intType(32), static_cast<uint32_t>(Value));
  }
  Id composite(Id Type, llvm::ArrayRef<Id> Members) {
    return constant(Op::OpConstantComposite, Type, Members);
  }
  Id null(Id Type) { return constant(Op::OpConstantNull, Type); }
  Id undef(Id Type) { return constant(Op::OpUndef, Type); }

  /// Function variables go to the top of the open function, others among the
  /// globals.
  Id variable(spv::StorageClass Storage, Id Type, Id Initializer = 0);
  Id untypedVariable(spv::StorageClass Storage, Id Type, Id Initializer = 0);

  /// Opens a function, which joins the module at endFunction. Another may be
  /// built meanwhile: ending it returns to this one. Without blocks it is a
  /// declaration. \p Result is 0, or an id that earlier calls have used.
  Id beginFunction(Id FunctionType, Id Result = 0,
                   spv::FunctionControlMask Control = {});
  Id parameter(unsigned Index) const;
  void endFunction();

  /// Appends a block to the open function and emits into it from now on.
  /// \p Label is 0, or an id from newId that branches have used.
  Id beginBlock(Id Label = 0);
  Id currentBlock() const;
  /// The open function, for edits such as completing a phi.
  Function &function() { return Open.back().Body; }

  Id newId() { return M.newId(); }
  /// Appends an instruction with a result; \p Result 0 asks for a new id.
  Id emit(Op Opcode, Id Type, const Words &Operands = {}, Id Result = 0);
  /// Appends an instruction without a result.
  void emitVoid(Op Opcode, const Words &Operands = {});

private:
  struct OpenFunction {
    Function Body;
    InstructionList Variables;
  };

  Id add(InstructionList &List, Op Opcode, Id Type, const Words &Operands,
         Id Result = 0);
  /// Adds unless it was added before; \p Stride tells array types apart.
  Id addOnce(Section Where, Op Opcode, Id Type, const Words &Operands,
             uint32_t Stride = 0);
  void remember(const Words &Key, Id Result);
  InstructionList &variables(spv::StorageClass Storage);

  Module &M;
  llvm::DenseMap<llvm::ArrayRef<uint32_t>, Id> Known;
  std::vector<OpenFunction> Open;
};

} // namespace dxc::spirv

#endif
