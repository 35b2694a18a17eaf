// What one stage hands to the next, matched by semantic.
#ifndef DXC_LIB_DXILSTAGES_INTERFACE_H
#define DXC_LIB_DXILSTAGES_INTERFACE_H

#include "DXIL/EntryPoints.h"
#include "DxilStages/Stages.h"

#include <deque>
#include <map>

namespace dxc::stages {

struct Shader {
  StageModule &Unit;
  /// Its signatures are edited here, and written to the module at the end.
  EntryPoint Entry;
  /// The stores that a position depends on, in this stage or a later one.
  std::vector<llvm::Instruction *> PositionStores;
};

enum Side : uint8_t { Producer, Consumer };

/// A row of a signature element.
struct Place {
  SignatureKind Kind;
  uint32_t Element, Row;

  bool operator<(const Place &Other) const {
    return std::tie(Kind, Element, Row) <
           std::tie(Other.Kind, Other.Element, Other.Row);
  }
};

struct Varying;

/// A store, a load, or a pixel shader's evaluation of an input.
struct Access {
  llvm::CallInst *Call;
  /// A hull shader also reads its own outputs.
  Side By;
  /// Its row is 0 if it is indexed.
  Place At;
  uint32_t Column;
  bool IsStore, IsIndexed;
  /// All that it may reach. None, if the element is not handed on.
  llvm::SmallVector<Varying *, 1> Targets;
};

/// Makes the call of \p A name another component. An index stays as it is.
void redirect(const Access &A, Place To, uint32_t Column);

inline bool isPerSample(Interpolation Mode) {
  return Mode == Interpolation::Sample ||
         Mode == Interpolation::NoPerspectiveSample;
}

enum class Fate : uint8_t { Unread, Constant, Merged };

struct Component {
  /// In the order of the code.
  llvm::SmallVector<const Access *, 1> Stores, Reads;
  bool FeedsPosition = false;
  /// It stays even if nothing reads it.
  bool IsPinned = false;
  /// Why it goes, if it does.
  Fate Reason = Fate::Unread;

  bool isLive() const { return IsPinned || !Reads.empty(); }
};

/// One semantic with one index.
struct Varying {
  /// Only a system value can lack a producer.
  std::array<std::optional<Place>, 2> Ends;
  std::array<Component, 4> Components;
  bool IsSystemValue = false;

  bool isLive() const {
    return llvm::any_of(Components, std::mem_fn(&Component::isLive));
  }
  /// The side to ask about it: \p Preferred, if that has it.
  Side getSide(Side Preferred) const {
    return Ends[Preferred] ? Preferred : Side(!Preferred);
  }
};

class Interface {
public:
  Interface(Shader &Earlier, Shader &Later) : Shaders{&Earlier, &Later} {}
  Interface(const Interface &) = delete;

  /// Pairs inputs with outputs. An error for each input that has none.
  llvm::Error match();
  /// Finds the accesses. Call it again after the code of a side has changed.
  llvm::Error collect();

  Shader &get(Side Of) const { return *Shaders[Of]; }
  /// Whether this interface is all that signature \p Kind of a side is about.
  bool owns(Side Of, SignatureKind Kind) const;
  /// \p Of must have \p V.
  const SignatureElement &getElement(const Varying &V, Side Of) const {
    return get(Of).Entry.IO[V.Ends[Of]->Kind][V.Ends[Of]->Element];
  }
  /// The producer's signature that \p V is packed with.
  SignatureKind getGroup(const Varying &V) const;
  /// Null if the row is not handed on.
  Varying *find(Side Of, Place At) const;

  uint32_t getIndex(const Varying &V) const;
  /// Such as TEXCOORD1.
  std::string describe(const Varying &V) const;
  /// With the letters of the columns in \p Mask, unless those are all.
  std::string describe(const Varying &V, unsigned Mask) const;

  /// The bits that a component of \p V takes in its register.
  unsigned getWidth(const Varying &V, Side Of) const;

  std::deque<Varying> Varyings;
  std::deque<Access> Accesses;

private:
  void chooseStream();
  bool isHandedOn(const SignatureElement &E, Side Of) const;
  llvm::Error forEachRow(Side Of, llvm::function_ref<llvm::Error(Place)> Visit);
  llvm::Error addInput(Place At, Varying *Source);
  llvm::Error reportMissing(const Varying &Input) const;
  llvm::Error addAccess(Side By, llvm::CallInst &Call);

  std::array<Shader *, 2> Shaders;
  /// Not set if several could be the one, and then nothing is handed on.
  std::optional<unsigned> Stream;
  std::array<std::map<Place, Varying *>, 2> ByPlace;
};

} // namespace dxc::stages

#endif
