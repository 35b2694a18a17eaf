// What the parts of the world around one run share, and its memories.
#ifndef DXC_LIB_DXILRUN_COMPARE_SCENE_H
#define DXC_LIB_DXILRUN_COMPARE_SCENE_H

#include "DxilRun/Compare/Outputs.h"
#include "DxilRun/Compare/Subject.h"

namespace dxc::compare {

/// What all runs of a comparison share.
struct Catalog {
  Places Known;
  UsageCache Usages;
};

/// The struct of a resource has its handle first.
enum class Content : uint8_t { Number, Handle, Nothing };

class Scene {
public:
  Scene(Catalog &Shared, const SideInfo &Info, Inputs &Given, Outcome &Result);
  ~Scene();

  Place &getPlace(const llvm::Twine &Name, Place::Nature Kind,
                  const char *Pattern) {
    return Shared.Known.get(Name, Kind, Pattern);
  }

  /// The input called \p Name, as the scalar \p Component of \p Reader.
  run::Scalar getInput(Key Name, const run::Leaf &Part,
                       const llvm::Value *Reader, unsigned Component = 0);

  /// The same on both sides for the same resource.
  Key identify(const run::Descriptor &Which);
  run::Storage &bind(const run::Descriptor &Which);
  /// Memory that holds a \p T, such as a payload.
  run::Storage &getMemory(const Place &Where, uint32_t Instance, llvm::Type *T);
  /// For each of the scalars of \p T, what it holds.
  llvm::SmallVector<Content> classify(const run::WaveView &Wave,
                                      llvm::Type *T) const;
  /// \p Value, or for a handle a number that both sides have for its resource.
  run::Scalar makeComparable(const run::WaveView &Wave, run::Scalar Value,
                             Content Kind);
  /// Adds what only the end of the run shows: the counters of buffers.
  void finish();

  /// Sets a byte of the cbuffer that both sides call \p Buffer.
  static void fixByte(Inputs &Given, llvm::StringRef Buffer, uint64_t Offset,
                      uint8_t Value);

  Inputs &Given;
  Outcome &Result;
  /// The place in its pipeline of the stage that is running.
  size_t StageIndex = 0;

private:
  class Memory;
  Memory &getMemory(const Place &Where, uint32_t Instance, bool &IsNew);
  Place &getPlace(const run::Descriptor &Which);
  void setSize(run::Storage &Contents, Key Resource,
               const ResourceProperties &Properties) const;

  Catalog &Shared;
  const SideInfo &Info;
  llvm::DenseMap<const Resource *, Place *> Declared;
  llvm::MapVector<std::pair<const Place *, uint64_t>, std::unique_ptr<Memory>>
      Memories;
};

} // namespace dxc::compare

#endif
