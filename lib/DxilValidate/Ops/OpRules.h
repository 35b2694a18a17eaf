// The rules about calls of ops.
#ifndef DXC_LIB_DXILVALIDATE_OPS_OPRULES_H
#define DXC_LIB_DXILVALIDATE_OPS_OPRULES_H

#include "DXIL/LinAlg.h"
#include "DxilValidate/Subject.h"

namespace dxc {

/// Null unless \p I calls a function that is named dx.op.*.
inline const llvm::CallInst *asOpFunctionCall(const llvm::Instruction &I) {
  const auto *Call = llvm::dyn_cast<llvm::CallInst>(&I);
  const llvm::Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  return Callee && Callee->isDeclaration() && isOpFunction(*Callee) ? Call
                                                                    : nullptr;
}

/// Tells the calls that the other rules can take apart.
class OpRecognizer {
public:
  explicit OpRecognizer(Subject &S) : S(S) {}

  /// \p Call calls a dx.op function. Nothing, and a finding, unless it has an
  /// opcode and an overload of the op table.
  std::optional<OpCall> recognize(const llvm::CallInst &Call);

private:
  struct Fault {
    Rule Broken;
    /// Empty if the declaration is one of the op's.
    std::string Message;
  };
  static Fault findFault(const OpInfo &Op, const llvm::Function &Declared);

  Subject &S;
  llvm::DenseMap<std::pair<const llvm::Function *, const OpInfo *>, Fault>
      Declarations;
};

/// Whether the shader model and all of \p Stages have the op.
bool checkOpTarget(Subject &S, const OpCall &Call, StageSet Stages);

/// What the op table says about the operands, and the rules of barriers, rays
/// and thread ids.
void checkOperands(Subject &S, const OpCall &Call);

/// Reports the rules that one call breaks.
struct CallRules {
  Subject &S;
  const OpCall &Call;

  /// Returns \p Holds.
  bool require(bool Holds, Rule Broken) const;
  /// The same, about one operand.
  bool require(bool Holds, Rule Broken, const llvm::Use &Operand) const;
  /// Nothing, and a finding, unless \p Operand is a constant.
  std::optional<uint64_t> requireConstant(const llvm::Use &Operand,
                                          Rule Broken = Rule::OpConst) const;
  /// Holds if \p Operand is no constant.
  bool requireBelow(const llvm::Use &Operand, uint64_t End, Rule Broken) const;
};

/// An SRV or a UAV.
inline bool isView(const ResourceProperties &P) {
  return P.Kind != ResourceKind::CBuffer && P.Kind != ResourceKind::Sampler;
}

inline bool isUAV(const ResourceProperties &P) { return isView(P) && P.IsUAV; }

/// Ops that make handles, and those that use them.
class ResourceOpChecker {
public:
  explicit ResourceOpChecker(Subject &S) : S(S) {}
  void check(const OpCall &Call);

private:
  void checkCounter(const CallRules &Rules, const ResourceProperties &P);

  Subject &S;
  /// Whether the first update of each buffer's counter was upwards.
  llvm::DenseMap<const Resource *, bool> CountsUp;
};

/// Samples, gathers, and loads and stores of texels.
void checkTextureOp(const CallRules &Rules, const ResourceProperties &P);

/// The mask of a store against its values.
void checkStoredValues(const CallRules &Rules, bool IsTyped);

/// Ops on inputs, outputs and streams.
class SignatureOpChecker {
public:
  explicit SignatureOpChecker(Subject &S) : S(S) {}
  void check(const OpCall &Call);
  /// After all calls.
  void finish(const EntryPoint &Entry);

private:
  struct Accesses {
    /// A bit for each column, by signature and element.
    llvm::SmallDenseMap<std::pair<unsigned, unsigned>, unsigned> Written;
    bool ReadsCoverage = false, ReadsInnerCoverage = false, ReadsViewId = false;
  };
  void checkFor(const CallRules &Rules, const EntryPoint &Entry);
  void checkAccess(const CallRules &Rules, const EntryPoint &Entry,
                   SignatureKind In);

  Subject &S;
  llvm::DenseMap<const EntryPoint *, Accesses> ByEntry;
};

/// True for the ops that checkCallOrder needs.
bool isOrderedOp(OpCode Code);

/// The ops of meshes and node records that must come once, first or last.
/// \p Calls are those in \p F, in the order of the code.
void checkCallOrder(Subject &S, const llvm::Function &F,
                    llvm::ArrayRef<OpCall> Calls);

/// \p Stages are those that may run the op.
void checkLinAlgOp(Subject &S, const LinAlgCall &Op, const MatrixTypes &Types,
                   StageSet Stages);

} // namespace dxc

#endif
