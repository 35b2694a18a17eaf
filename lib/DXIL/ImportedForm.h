// Making a module safe for stock passes; docs/imported-form.md is the contract.
#ifndef DXC_LIB_DXIL_IMPORTEDFORM_H
#define DXC_LIB_DXIL_IMPORTEDFORM_H

#include "dxc/DXIL/Ops.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/IR/DerivedTypes.h"
#include "llvm/IR/FMF.h"
#include "llvm/IR/Module.h"

namespace dxc {

constexpr unsigned ImportedFormVersion = 2;

/// Names that start with this are ours, and are never written to DXIL.
constexpr llvm::StringLiteral FormPrefix = "dxil.";
constexpr llvm::StringLiteral FormMetadata = "dxil.form";
constexpr llvm::StringLiteral StructsMetadata = "dxil.structs";
constexpr llvm::StringLiteral PartsMetadata = "dxil.parts";
constexpr llvm::StringLiteral DebugFieldsMetadata = "dxil.debug";
constexpr llvm::StringLiteral TypeAttachment = "dxil.type";
constexpr llvm::StringLiteral NoAlignAttachment = "dxil.noalign";
constexpr llvm::StringLiteral TypedPointerTag = "dxil.pointer";
constexpr llvm::StringLiteral NonUniformMarker = "dxil.nonuniform";
constexpr llvm::StringLiteral PreciseAttribute = "dxil.precise";
constexpr llvm::StringLiteral LifetimeSizeAttribute = "dxil.size";
constexpr llvm::StringLiteral ObjectPrefix = "spirv.";
constexpr llvm::StringLiteral MatrixTypePrefix = "dx.types.LinAlgMatrix";
constexpr llvm::StringLiteral ConvergentSuffix = ".convergent";
constexpr llvm::StringLiteral BreakCondition = "dx.break.cond";
constexpr llvm::StringLiteral PinnedList = "llvm.compiler.used";
constexpr llvm::StringLiteral LegacyIntrinsicPrefix = "dxil.llvm.";
constexpr llvm::StringLiteral PreciseAttachment = "dx.precise";
constexpr llvm::StringLiteral NonUniformAttachment = "dx.nonuniform";

/// Marks \p M as imported, with \p Layout as the data layout to write back.
llvm::Error startImportedForm(llvm::Module &M, llvm::StringRef Layout);

/// False for a module without the mark; an error for a version we lack.
llvm::Expected<bool> isImportedForm(const llvm::Module &M);

/// Brings \p M, which has the mark of any version, to this version, and guards
/// each function that is not guarded.
void completeImportedForm(llvm::Module &M);

/// \p Layout as LLVM 22 accepts it, with DXC's own rule for vectors spelled
/// out.
std::string toModernLayout(llvm::StringRef Layout);
llvm::StringRef getDxilLayout(const llvm::Module &M);

/// Protects the declarations and variables of \p M.
void protectGlobals(llvm::Module &M);

/// Protects the instructions of \p F, after protectGlobals.
void protectBody(llvm::Function &F);

/// Whether protectGlobals gives every function \p A, which DXIL does not have.
bool isFormAttribute(llvm::Attribute A);

/// Whether \p I loads or stores a whole struct. Only libraries do, for matrices
/// and resources, which a linker cannot lower in pieces, so protectBody makes
/// it volatile.
bool mustStayWhole(const llvm::Instruction &I);
void setVolatile(llvm::Instruction &Access, bool IsVolatile);

/// What DXIL's `fast` allows. It does not promise that values are finite.
llvm::FastMathFlags getDxilFastMath();

/// Lists the pointees of globals in named metadata, where LLVM's printer looks
/// for the structs that it must define.
void listPointees(llvm::Module &M);

/// Makes llvm.compiler.used list just the variables that !dx.resources names.
/// Call it after changing that list, and before erasing a dropped variable.
void pinResources(llvm::Module &M);

/// Puts the op table's truth on \p F, which declares ops of \p Class.
void protectOpDeclaration(llvm::Function &F, const OpInfo &Class);

/// True if \p Op is convergent and shares its class with ops that are not.
bool needsConvergentTwin(const OpInfo &Op);

/// The name that DXIL has for an overload of \p Op.
std::string getOpName(const OpInfo &Op, llvm::ArrayRef<llvm::Type *> Overloads);

/// An error unless \p F has the signature of \p Op for some overload types,
/// which need not be allowed ones.
llvm::Error checkOpShape(const OpInfo &Op, const llvm::Function &F);

/// The name that DXIL has for \p F.
llvm::StringRef getDxilName(const llvm::Function &F);

/// Passes \p Index, as an i32, through a call of the marker named \p Marker.
void markIndex(llvm::Use &Index, llvm::StringRef Marker);
inline void markNonUniform(llvm::Use &Index) {
  markIndex(Index, NonUniformMarker);
}

/// The index that \p V marks as non-uniform, or null.
llvm::Value *getNonUniformIndex(const llvm::Value *V);

/// The type that IR uses for the typed type \p Typed.
llvm::Type *toOpaqueType(llvm::Type *Typed);

/// True if \p T has a pointer outside named structs.
bool hasPointer(const llvm::Type *T);

using TypedFields =
    llvm::MapVector<llvm::StructType *, llvm::SmallVector<llvm::Type *, 4>>;

/// All that setTypedFields has recorded.
TypedFields getTypedFields(const llvm::Module &M);

} // namespace dxc

#endif
