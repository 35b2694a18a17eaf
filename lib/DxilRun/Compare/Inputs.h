// One input: every number that the two shaders may read, made on demand.
#ifndef DXC_LIB_DXILRUN_COMPARE_INPUTS_H
#define DXC_LIB_DXILRUN_COMPARE_INPUTS_H

#include "DxilRun/Compare/Usage.h"

#include "llvm/ADT/DenseMap.h"

namespace dxc::compare {

/// Names a number of an input, or anything else that follows from a seed. It is
/// the same on every machine. As in a path, `Key / Part` names something below
/// Key; it does not divide.
class Key {
public:
  explicit Key(uint64_t Bits = 0) : Bits(Bits) {}
  explicit Key(llvm::StringRef Name);

  Key operator/(uint64_t Part) const {
    // SplitMix64's mixing function.
    uint64_t X = Bits * 0xD1342543DE82EF95 + Part + 0x9E3779B97F4A7C15;
    X = (X ^ X >> 30) * 0xBF58476D1CE4E5B9;
    X = (X ^ X >> 27) * 0x94D049BB133111EB;
    return Key(X ^ X >> 31);
  }
  Key operator/(Key Part) const { return *this / Part.Bits; }

  uint64_t bits() const { return Bits; }
  /// From 0 to \p Count - 1.
  uint64_t below(uint64_t Count) const { return (Bits >> 8) % Count; }
  /// From 0 up to 1.
  double fraction() const { return double(Bits >> 11) * 0x1p-53; }

private:
  uint64_t Bits;
};

/// What the numbers of an input are like. It changes with the seed, as no one
/// mixture suits all shaders.
struct Style {
  explicit Style(uint64_t Seed);

  uint32_t IntegerRange;
  double LeastReal, MostReal;
  /// The share of 0, 1 and the constants that the shaders compare with.
  double EdgeShare;
  /// Whether limits, infinities and NaNs are among those.
  bool HasExtremes;
  /// Whether accesses may run past the ends of resources.
  bool HasSmallResources;
};

class Inputs {
public:
  /// \p Landmarks, the constants that the shaders compare with, must outlive
  /// this.
  Inputs(uint64_t Seed, llvm::ArrayRef<double> Landmarks)
      : Look(Seed), Root(Key() / Seed), Landmarks(Landmarks) {}

  const Style Look;

  /// Mixes the seed into \p Name.
  Key seed(Key Name) const { return Root / Name; }

  /// A number of \p Width bits. The first to ask chooses what it is like, and
  /// all who ask later get the same.
  uint64_t get(Key Name, unsigned Width, const Usage &Wanted);

  /// The same for four bytes of memory, which are read for a scalar of
  /// \p ScalarBytes. \p Wanted is called only if they are new.
  uint32_t getWord(Key Memory, uint64_t Word, unsigned ScalarBytes,
                   llvm::function_ref<const Usage &()> Wanted);
  /// How many numbers have been asked for.
  size_t size() const { return Chosen.size(); }
  void fixByte(Key Memory, uint64_t Offset, uint8_t Value);

private:
  uint64_t choose(Key Name, unsigned Width, const Usage &Wanted) const;
  uint64_t chooseInteger(Key Dice, unsigned Width, const Usage &Wanted) const;
  double chooseReal(Key Dice, const Usage &Wanted) const;

  Key Root;
  llvm::ArrayRef<double> Landmarks;
  /// By a key without its top bit, which leaves room for the map's own keys.
  llvm::DenseMap<uint64_t, uint64_t> Chosen;
};

} // namespace dxc::compare

#endif
