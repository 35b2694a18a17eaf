// All that one run of one side leaves to be seen.
#ifndef DXC_LIB_DXILRUN_COMPARE_OUTPUTS_H
#define DXC_LIB_DXILRUN_COMPARE_OUTPUTS_H

#include "DxilRun/Compare/Inputs.h"
#include "DxilRun/World.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringMap.h"

namespace dxc::compare {

/// A family of outputs, such as a buffer or an operand of TraceRay. Both sides
/// share it.
struct Place {
  /// It says what a run has where it wrote nothing.
  enum Nature : uint8_t {
    /// What the input gave it.
    Memory,
    /// Bytes that are undefined.
    FreshMemory,
    /// An undefined value.
    Register,
    /// Nothing, as it did not happen.
    Event,
  };
  llvm::StringRef Name;
  Key Seed;
  Nature Kind;
  /// Describes a Spot, given the Name, its Instance and its Offset.
  const char *Pattern;
  /// Of memory: the size of an element or a texel, if it has such.
  uint32_t Stride = 0;
  /// Of a typed resource, as the first side to use it chose.
  const run::TexelFormat *Format = nullptr;
  /// Of a texture.
  std::optional<run::TextureExtent> Extent;

  bool isMemory() const { return Kind == Memory || Kind == FreshMemory; }
};

class Places {
public:
  Place &get(const llvm::Twine &Name, Place::Nature Kind, const char *Pattern);

private:
  llvm::StringMap<Place> ByName;
};

/// One output.
struct Spot {
  const Place *Where;
  /// Such as a thread, or an index into an array of resources.
  uint32_t Instance;
  /// Such as a byte, or the number of an event.
  uint64_t Offset;

  Key getKey() const { return Where->Seed / Instance / Offset; }
  std::string describe() const;
};

struct Output {
  Spot At;
  run::Scalar Value;
  uint8_t Width = 32;
  bool IsReal = false;
  /// It comes straight from math that a compiler may not regroup.
  bool IsPrecise = false;
  const llvm::Instruction *Writer = nullptr;

  /// \p Source is the operand that has the value, if that is known.
  static Output make(Spot At, run::Scalar Value, unsigned Width, llvm::Type *T,
                     const llvm::Instruction *Writer,
                     const llvm::Value *Source);

  /// The number that \p Bits are in this type. Integers count as signed.
  double decode(uint64_t Bits) const;
  std::string describe(std::optional<run::Scalar> Found) const;
};

class Outcome {
public:
  Outcome(Inputs &Given, size_t MaxValues)
      : Given(Given), MaxValues(MaxValues) {}

  /// Whether the run has more than MaxValues inputs, outputs and objects. It is
  /// then unfinished, and no more is recorded.
  bool isFull();

  /// Replaces an earlier output at its spot.
  void add(const Output &New);
  /// In the order of their first writes.
  auto outputs() const { return llvm::make_second_range(Written); }
  const Output *find(Spot At) const;
  /// What this run has in the place of \p Other, which may be another run's.
  std::optional<run::Scalar> valueAt(const Output &Other);

  /// Memory, which starts as the input has it.
  run::Scalar read(Spot At, unsigned Bytes,
                   llvm::function_ref<const Usage &()> Wanted);
  void write(const Output &New);

  /// The first of each category.
  void note(const run::Finding &Found);
  const run::Finding *findFault(run::Finding::Category Kind) const;

  /// Why the run was stopped, if it was.
  std::string Unfinished;
  uint64_t Steps = 0, Objects = 0;

private:
  struct Word {
    uint32_t Bits = 0;
    /// Masks of whole bytes.
    uint32_t Changed = 0, Undefined = 0;
  };
  Inputs &Given;
  size_t MaxValues;
  llvm::MapVector<uint64_t, Output> Written;
  llvm::DenseMap<uint64_t, Word> Words;
  std::vector<run::Finding> Faults;
};

} // namespace dxc::compare

#endif
