// What is run for one side of a comparison, and how the two sides pair up.
#ifndef DXC_LIB_DXILRUN_COMPARE_SUBJECT_H
#define DXC_LIB_DXILRUN_COMPARE_SUBJECT_H

#include "DXIL/ShaderInfo.h"
#include "DxilRun/Compare/Compare.h"
#include "DxilRun/Interpreter.h"

#include <map>

namespace dxc::compare {

/// An entry point, or a function that a library exports.
struct Routine {
  /// As in HLSL, and as in the module.
  llvm::StringRef Name, Symbol;
  /// For an export, only its Function is set.
  EntryPoint Entry;
};

/// What the modules of a side say about themselves.
class SideInfo {
public:
  static llvm::Expected<SideInfo> read(const Side &Of);

  bool isLibrary() const { return Infos.front().Model.isLibrary(); }
  /// The stages in order, or all that the libraries export.
  llvm::ArrayRef<Routine> routines() const { return Routines; }

  /// What both sides call the resource with this record.
  std::string getName(const Resource &Record, size_t OfStage) const;
  /// Gives each resource the name of the one in \p Other that it stands for: by
  /// name, or failing that by register.
  void matchResources(const SideInfo &Other);

  /// Whether \p T is the struct of a resource, such as a Texture2D.
  bool isResource(const llvm::Type *T) const {
    return ResourceTypes.contains(T);
  }

  const Side *Source;
  /// Whether it has 64-bit atomics on resources.
  bool HasWideAtomics = false;

private:
  llvm::Error checkPipeline() const;
  void findResourceTypes(const llvm::Module &M, const ShaderInfo &Info);
  void addExports(const llvm::Module &M, const ShaderInfo &Info);

  std::vector<ShaderInfo> Infos;
  std::vector<Routine> Routines;
  llvm::SmallPtrSet<const llvm::Type *, 8> ResourceTypes;
  /// For each stage, the shared names that are not a resource's own, by that.
  /// Libraries use the first.
  std::vector<llvm::StringMap<std::string>> Renamed;
};

struct StageCode {
  const EntryPoint *Entry;
  /// A hull shader may lack the first, and only it has the second.
  std::optional<run::Program> Main, PatchConstants;
};

/// Routines that run one after the other, decoded.
struct Subject {
  static llvm::Expected<Subject> decode(const SideInfo &Info,
                                        llvm::ArrayRef<Routine> Routines);

  void forEachInstruction(
      llvm::function_ref<void(const llvm::Instruction &)> Visit) const;
  Coverage getCoverage() const;

  const SideInfo *Info;
  std::vector<StageCode> Stages;
  /// For each program, the blocks that any run has entered.
  std::map<const run::Program *, llvm::BitVector> Reached;
};

} // namespace dxc::compare

#endif
