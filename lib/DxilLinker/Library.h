// An input of the linker. One copy serves any number of links: a function's
// body is read and prepared when a link first needs it, and then never changes.
#ifndef DXC_LIB_DXILLINKER_LIBRARY_H
#define DXC_LIB_DXILLINKER_LIBRARY_H

#include "DXIL/ShaderInfo.h"
#include "DXIL/Subobjects.h"
#include "DXIL/TargetTypes.h"
#include "DXIL/TypeAnnotations.h"
#include "DxilAnalysis/Callers.h"

namespace dxc {

/// What a function's body refers to, in its own library.
struct FunctionSummary {
  /// One for each call, other than of an op or an intrinsic.
  llvm::SmallVector<llvm::Function *, 4> Calls;
  llvm::SmallVector<llvm::GlobalVariable *, 4> Variables;
  uint64_t Instructions = 0;
  bool Uses16Bits = false;
  bool UsesFloats = false;
  /// By IgnoreHit or the like.
  bool EndsShader = false;
};

class Library {
public:
  /// \p M may be lazy. An error if it is not a library. With \p SplitsVectors
  /// it serves only targets without vector math, for which it does that work
  /// once.
  static llvm::Expected<std::unique_ptr<Library>>
  create(llvm::StringRef Name, std::unique_ptr<llvm::Module> M,
         bool SplitsVectors);

  /// Reads the body of \p F, if that has not been done.
  llvm::Expected<const FunctionSummary &> summarize(llvm::Function &F);

  const EntryPoint *findEntry(const llvm::Function *F) const {
    return Entries.lookup(F);
  }
  const Resource *findResource(const llvm::GlobalVariable *Variable) const {
    return Resources.lookup(Variable);
  }
  bool hasNative16Bits() const;

  std::string Name;
  std::unique_ptr<llvm::Module> M;
  ShaderInfo Info;
  /// The validator that it was compiled for. A lib_6_x names none, so whoever
  /// knows its compiler's version may put that here.
  llvm::VersionTuple Validator;
  TypeAnnotations Annotations;
  std::vector<Subobject> Subobjects;
  llvm::SmallVector<TargetType, 8> TargetTypes;
  /// The functions of llvm.global_ctors.
  llvm::SmallVector<llvm::Function *, 1> Initializers;
  /// Those that other libraries can call.
  std::vector<llvm::Function *> Definitions;
  bool HasMatrixHandles = false;
  /// By -Qstrip_reflect, which takes the orders of matrices with it.
  bool IsStripped = false;

private:
  llvm::Error index();
  llvm::Error prepare(llvm::Function &F);

  bool SplitsVectors = false;
  /// The callees that are no malformed ops.
  llvm::SmallPtrSet<const llvm::Function *, 32> Checked;

  llvm::DenseMap<const llvm::Function *, const EntryPoint *> Entries;
  llvm::DenseMap<const llvm::GlobalVariable *, const Resource *> Resources;
  llvm::DenseMap<const llvm::Function *, std::unique_ptr<FunctionSummary>>
      Summaries;
  /// A body that is wrong stays in memory, and must fail every link.
  llvm::DenseMap<const llvm::Function *, std::string> Problems;
};

constexpr llvm::StringLiteral InitializerList = "llvm.global_ctors";

} // namespace dxc

#endif
