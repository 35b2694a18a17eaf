// The links that one command with axes stands for. See docs/permutations.md.
#ifndef DXC_LIB_DRIVER_PERMUTATIONS_H
#define DXC_LIB_DRIVER_PERMUTATIONS_H

#include "Driver/Fingerprint.h"
#include "Driver/LinkCommand.h"
#include "Driver/PathPattern.h"

namespace dxc {

constexpr size_t MaxPermutations = 1 << 20;

/// They are numbered so that the last axis changes fastest. Axes of libraries
/// go first, as only links of the same libraries can share work. Each makes one
/// shader, or one for each stage of a pipeline.
class Permutations {
public:
  /// An error if there are too many, or if an output could replace another, an
  /// input or \p Manifest.
  static llvm::Expected<Permutations> create(LinkCommand Command,
                                             llvm::StringRef Manifest);

  /// For results that are not written. Only -Fd is a pattern, as each shader
  /// has the name of its PDB.
  static llvm::Expected<Permutations> createInMemory(LinkCommand Command);

  size_t size() const { return Count; }
  size_t countStages() const { return std::max<size_t>(Base.Stages.size(), 1); }
  llvm::ArrayRef<Axis> getAxes() const { return Axes; }
  /// The distance between two permutations that differ by one step on an axis.
  size_t getStride(size_t OfAxis) const { return Strides[OfAxis]; }
  /// Which of its values an axis has in a permutation.
  size_t getChoice(size_t Index, size_t OfAxis) const {
    return Index / Strides[OfAxis] % Axes[OfAxis].Values.size();
  }
  llvm::StringRef getValue(size_t Index, size_t OfAxis) const {
    return Axes[OfAxis].Values[getChoice(Index, OfAxis)];
  }
  /// Such as "rain=0 wet=1".
  std::string describe(size_t Index) const;

  /// What all have in common. Its paths are patterns.
  const LinkCommand &getBase() const { return Base; }
  /// All libraries and command files.
  std::vector<std::string> getInputs() const;

  /// Its paths are not set, as they may depend on the result.
  LinkCommand getCommand(size_t Index) const;
  std::string getPath(size_t Index, size_t OfStage, LinkOutput Kind,
                      llvm::StringRef Hash) const;
  /// Whether equal shaders may get one path for this output.
  bool isNamedByHash(LinkOutput Kind) const;

  /// Equal for two results only if all their outputs but the PDB are.
  Fingerprint identify(const LinkResult &Result) const;

private:
  llvm::Error addAxes();
  llvm::Error addStages();
  llvm::Error addPattern(LinkOutput Kind);
  llvm::Error checkPaths(llvm::StringRef Manifest) const;

  LinkCommand Base;
  std::vector<Axis> Axes;
  /// The axes, and then the stages of a pipeline.
  std::vector<Axis> Fields;
  llvm::SmallVector<size_t, 16> Strides;
  size_t Count = 1;
  std::array<PathPattern, LinkOutputCount> Patterns;
};

} // namespace dxc

#endif
