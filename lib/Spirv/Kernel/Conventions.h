// How LLVM IR spells what SPIR-V has; both directions follow it.
#ifndef DXC_LIB_SPIRV_KERNEL_CONVENTIONS_H
#define DXC_LIB_SPIRV_KERNEL_CONVENTIONS_H

#include "Spirv/Core/Module.h"
#include "Support/LLVMInput.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/DerivedTypes.h"
#include "llvm/IR/InstrTypes.h"

namespace dxc::bridge {

using spirv::GrammarEntry;
using spirv::Id;
using spirv::Words;
using spv::Op;

enum AddressSpace : unsigned {
  PrivateSpace,
  GlobalSpace,
  ConstantSpace,
  LocalSpace,
  GenericSpace
};

/// By address space.
constexpr spv::StorageClass StorageClasses[] = {
    spv::StorageClass::Function, spv::StorageClass::CrossWorkgroup,
    spv::StorageClass::UniformConstant, spv::StorageClass::Workgroup,
    spv::StorageClass::Generic};

/// The metadata of a kernel that stands for an execution mode.
constexpr std::pair<llvm::StringLiteral, spv::ExecutionMode> KernelMetadata[] =
    {{"reqd_work_group_size", spv::ExecutionMode::LocalSize},
     {"work_group_size_hint", spv::ExecutionMode::LocalSizeHint},
     {"intel_reqd_sub_group_size", spv::ExecutionMode::SubgroupSize}};

llvm::DataLayout spirLayout(unsigned PointerBits);

/// The first problem that a translation met. After it, the work goes on with
/// stand-ins until the next check, so that not every step returns an Error.
class FirstError {
public:
  void report(const llvm::Twine &Message);
  explicit operator bool() const { return !Text.empty(); }
  /// Success if there was none.
  llvm::Error take(const llvm::Twine &Where = "");

private:
  std::string Text;
};

/// As in textual IR.
std::string typeName(const llvm::Type *T);

constexpr llvm::StringLiteral MatrixTypeName = "spirv.CooperativeMatrixKHR";

/// Null unless \p T is a matrix type with a component, scope, rows, columns
/// and use.
llvm::TargetExtType *asMatrix(llvm::Type *T);
llvm::Type *componentType(llvm::Type *MatrixOrOther);

/// The number, vector, pointer or matrix that an aggregate starts with.
llvm::Type *firstLeaf(llvm::Type *T);
bool isNumberOrVector(llvm::Type *T);
bool isVectorLength(uint64_t Count);

/// The type of a built-in variable; null if kernels do not have it.
llvm::Type *builtInType(spv::BuiltIn Which, llvm::Type *SizeType);

/// Whether "__spirv_NAME(operands)" stands for this instruction.
bool hasCallForm(Op Opcode);
bool isConversion(Op Opcode);
bool isAtomic(Op Opcode);

/// For an instruction that addresses a matrix in memory through its first
/// operand: the index of its stride, which may be left out.
std::optional<unsigned> strideIndex(const GrammarEntry &Opcode);

/// The matrix that a load or a store with this signature moves, if any.
llvm::TargetExtType *movedMatrix(llvm::FunctionType *Signature);

/// What a pointer operand of an atomic or an OpenCL.std instruction must
/// point to; null if the instruction does not say.
llvm::Type *requiredPointee(const GrammarEntry &Entry, llvm::Type *Result,
                            llvm::ArrayRef<llvm::Value *> Operands);

/// An LLVM opcode or predicate, and the instruction that does the same.
struct Equivalent {
  unsigned InLLVM;
  Op InSpirv;
};
/// Binary operators and casts, except on booleans and between address spaces.
llvm::ArrayRef<Equivalent> equivalentOpcodes();
llvm::ArrayRef<Equivalent> equivalentPredicates();

} // namespace dxc::bridge

#endif
