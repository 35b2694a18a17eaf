// The state of one translation: what each value of the shader has become.
#ifndef DXC_LIB_SPIRV_FROMDXIL_TRANSLATION_H
#define DXC_LIB_SPIRV_FROMDXIL_TRANSLATION_H

#include "DXIL/ShaderInfo.h"
#include "DxilAnalysis/Handles.h"
#include "Spirv/FromDxil/Descriptors.h"
#include "Spirv/FromDxil/MatrixPlan.h"
#include "Spirv/FromDxil/Structure.h"
#include "Support/Error.h"
#include "dxc/DXIL/OpCall.h"

#include <deque>

namespace dxc::vulkan {

/// A value is a list of scalars, or of a matrix's tiles. A handle is an index
/// into its resource, and a pointer is an index into its variable.
struct Lowered {
  Ids Parts;
  const Resource *Declared = nullptr;
  const Storage *Memory = nullptr;

  Lowered() = default;
  Lowered(Ids Parts) : Parts(std::move(Parts)) {}
};

class Translation {
public:
  Translation(spirv::Module &Output, const llvm::Module &Input,
              const ShaderInfo &Info, const MatrixPlan &Matrices,
              const TranslationOptions &Options);

  Emitter E;
  const ShaderInfo &Info;
  const MatrixPlan &Matrices;
  const TranslationOptions &Options;
  Descriptors Resources;
  HandleTracer Handles;
  WorkgroupMemory Workgroup;
  /// Otherwise 16-bit values take 32 bits in buffers.
  const bool HasNative16BitTypes;
  /// What the ops so far ask of the entry point.
  bool UsesWaves = false, UsesQuads = false, UsesDerivatives = false;

  /// Only the first failure is kept, and ends the translation after the current
  /// instruction. Returns no parts.
  template <typename... Ts> Ids fail(const char *Format, Ts &&...Values) {
    if (!failed())
      Failure = llvm::formatv(Format, std::forward<Ts>(Values)...);
    return {};
  }
  bool failed() const { return !Failure.empty(); }
  llvm::Error takeFailure() const;

  /// The types of the parts of \p T. Fails if \p T has none in SPIR-V.
  Ids partTypes(llvm::Type *T);
  /// The type of the first part.
  Id scalarType(llvm::Type *T) { return partTypes(T->getScalarType())[0]; }

  Lowered get(const llvm::Value *V);
  Ids parts(const llvm::Value *V) { return get(V).Parts; }
  Id scalar(const llvm::Value *V) { return get(V).Parts[0]; }
  /// The first \p Count operands of \p Role, which are scalars.
  Ids scalars(const OpCall &C, OperandRole Role, unsigned Count);
  /// Fails unless the operand is a constant up to \p Max; by default, up to
  /// what the op table allows.
  unsigned enumerant(const OpCall &C, OperandRole Role,
                     std::optional<unsigned> Max = std::nullopt);
  /// Fails unless the operand stands for a resource that \p Accept likes.
  std::optional<Handle>
  handle(const OpCall &C, OperandRole Role,
         llvm::function_ref<bool(const Resource &)> Accept);

  /// Values are defined and used in this block of this structure from now on.
  void enter(const Structure &Within, const llvm::BasicBlock &Block) {
    Shape = &Within;
    Current = &Block;
  }
  void define(const llvm::Instruction &I, Lowered Value);
  /// Sets \p Phi for the edge that is being taken.
  void assign(const llvm::PHINode &Phi, const llvm::Value *Incoming);
  Lowered read(const llvm::PHINode &Phi);
  /// Makes \p Into point where \p Other does; fails if it points elsewhere.
  void unify(Lowered &Into, const Lowered &Other);

  /// Keeps \p Memory for pointers to refer to; returns one to its start.
  Lowered pointerTo(Storage Memory);

private:
  struct Definition {
    Lowered Value;
    /// For the blocks that the definition no longer dominates.
    Ids Copies;
  };

  bool appendPartTypes(llvm::Type *T, Ids &Types);
  Lowered lowerConstant(const llvm::Constant &C);
  Lowered zeros(llvm::Type *T);

  std::string Failure;
  const Structure *Shape = nullptr;
  const llvm::BasicBlock *Current = nullptr;
  llvm::DenseMap<llvm::Type *, Ids> PartTypes;
  llvm::DenseMap<const llvm::Value *, Definition> Definitions;
  /// The parts are variables.
  llvm::DenseMap<const llvm::PHINode *, Lowered> Phis;
  std::deque<Storage> Memories;
};

/// Applies \p Compute to the first parts of \p Operands, then the second...
Ids mapParts(llvm::ArrayRef<Ids> Operands,
             llvm::function_ref<Id(llvm::ArrayRef<Id>)> Compute);

/// As LLVM writes it, for messages.
std::string describe(const llvm::Type *T);

// Each of these gives nothing for what is another's to translate. The
// signature of an op has been checked.
std::optional<Lowered> translateArithmetic(Translation &T,
                                           const llvm::Instruction &I);
std::optional<Lowered> translateMemory(Translation &T, const llvm::User &U);
std::optional<Ids> translateMathOp(Translation &T, const OpCall &C);
std::optional<Ids> translateWaveOp(Translation &T, const OpCall &C);
std::optional<Ids> translateThreadOp(Translation &T, const OpCall &C);
std::optional<Lowered> translateResourceOp(Translation &T, const OpCall &C);
std::optional<Ids> translateImageOp(Translation &T, const OpCall &C);

/// The status of every load, as no resource is sparse.
constexpr uint32_t FullyMapped = 1;

/// The operands of either atomic op, in SPIR-V's terms.
struct AtomicOperands {
  Op Opcode;
  Id Value;
  Id Expected;
};
AtomicOperands getAtomicOperands(Translation &T, const OpCall &C);

/// Emits the entry point's function, and returns it.
Id translateEntry(Translation &T, const Structure &Shape);

} // namespace dxc::vulkan

#endif
