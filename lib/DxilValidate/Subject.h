// The module under validation, and the facts that several rules need.
#ifndef DXC_LIB_DXILVALIDATE_SUBJECT_H
#define DXC_LIB_DXILVALIDATE_SUBJECT_H

#include "DXIL/Layout.h"
#include "DXIL/ShaderInfo.h"
#include "DxilAnalysis/Handles.h"
#include "DxilAnalysis/Reachability.h"
#include "DxilIO/Bitcode.h"
#include "DxilIO/Write/PointeeInference.h"
#include "DxilValidate/Findings.h"

namespace dxc {

/// The rules are about DXIL, and the module is in the imported form. So they
/// judge what the writer would make of it: they look through guards, and at the
/// pointees that it infers.
class Subject {
public:
  Subject(const llvm::Module &M, const ShaderInfo &Info,
          const Selection &Written, Findings &Found);

  const llvm::Module &M;
  const ShaderInfo &Info;
  /// What of the module is in the program.
  const Selection &Written;
  Findings &Found;

  HandleTracer Handles;
  Reachability Reach;
  DxilLayout Layout;
  legacy::PointeeInference Pointees;
  /// The types that were checked as a whole value or as a part of one, and
  /// whether each was valid. A type is reported once.
  llvm::DenseMap<llvm::PointerIntPair<llvm::Type *, 1, bool>, bool> Types;
  /// The structs that have been found to be results of ops.
  llvm::SmallPtrSet<llvm::Type *, 4> OpResults;

  bool isLibrary() const { return Info.Model.isLibrary(); }
  bool hasModel(unsigned Minor) const { return Info.Model.Minor >= Minor; }
  bool hasMinPrecision() const;

  /// Of a typed type; zero if it has none.
  uint64_t getSize(llvm::Type *Typed);
  /// Null if \p Pointer is none, or if nothing says what it points at.
  llvm::Type *findPointee(const llvm::Value *Pointer);

  /// Null unless \p F is an entry point.
  const EntryPoint *findEntry(const llvm::Function &F) const {
    return Entries.lookup(&F);
  }
  /// Those that have \p F as their patch constant function.
  llvm::ArrayRef<const EntryPoint *>
  findHullShaders(const llvm::Function &F) const;
  /// Stage::Library for a library's function that is no shader.
  Stage getStage(const llvm::Function &F) const;

  /// Nothing unless \p Handle comes straight from an op that says what it is.
  std::optional<ResourceProperties>
  findResource(const llvm::Value *Handle) const;

  /// Null unless \p Variable stands for a library's resource.
  const Resource *findResourceOf(const llvm::GlobalVariable &Variable) const {
    return Variables.lookup(&Variable);
  }

  /// The name of a kind of attachment.
  llvm::StringRef getKindName(unsigned Kind);

private:
  llvm::DenseMap<const llvm::GlobalVariable *, const Resource *> Variables;
  llvm::SmallVector<llvm::StringRef, 0> KindNames;
  llvm::DenseMap<const llvm::Function *, const EntryPoint *> Entries;
  llvm::DenseMap<const llvm::Function *,
                 llvm::SmallVector<const EntryPoint *, 1>>
      HullShaders;
};

/// The operand that DXIL has where the imported form has \p V.
const llvm::Value *skipGuards(const llvm::Value *V);

inline bool isUndefined(const llvm::Value *V) {
  return llvm::isa<llvm::UndefValue>(skipGuards(V));
}

/// Nothing unless \p Field is an integer.
inline std::optional<uint64_t> getNumber(const llvm::Metadata *Field) {
  if (auto *Number =
          llvm::mdconst::dyn_extract_or_null<llvm::ConstantInt>(Field))
    return Number->getLimitedValue();
  return std::nullopt;
}

/// \p Typed is a typed type.
llvm::Type *getPointeeOrSelf(llvm::Type *Typed);

/// The payload, and for a hit shader the attributes.
unsigned countRayParameters(Stage Kind);

/// The vertices or control points that a shader reads; zero if it is not known.
unsigned countInputVertices(const EntryPoint &Entry);

/// \p T as DXIL spells it.
std::string describeType(llvm::Type *T);

/// The name of \p R in quotes, or its register if it was stripped.
std::string describeResource(const Resource &R);

} // namespace dxc

#endif
