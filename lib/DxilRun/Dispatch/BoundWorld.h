// The world of a compute shader whose resources are a user's arguments.
#ifndef DXC_LIB_DXILRUN_DISPATCH_BOUNDWORLD_H
#define DXC_LIB_DXILRUN_DISPATCH_BOUNDWORLD_H

#include "DxilRun/Dispatch/Arguments.h"
#include "DxilRun/Dispatch/RayQuery.h"
#include "DxilRun/World.h"

namespace dxc::run {

/// What to do with findings is left to a subclass.
class BoundWorld : public World {
public:
  explicit BoundWorld(Arguments &Given) : Given(Given) {}

  /// They serve for the registers that have no argument.
  llvm::Error addStaticSamplers(llvm::StringRef SerializedRootSignature);
  /// Puts the buffers' counters among the arguments, after the last launch.
  void saveCounters();

  llvm::Expected<Storage &> bind(const Descriptor &Which) override;
  llvm::Error execute(Call &Op) override;

private:
  llvm::Expected<Arguments::value_type &> findArgument(const Descriptor &Which);
  llvm::Expected<std::unique_ptr<Storage>>
  makeStorage(const Descriptor &Which, Register Where, Argument &Source);
  llvm::Expected<const Scene &> findScene(const Descriptor &Which);
  llvm::Error executeInLane(const Call &Op, unsigned Lane);
  llvm::Error sampleInLane(const Call &Op, unsigned Lane,
                           const Descriptor &Texture);
  llvm::Error queryInLane(const Call &Op, unsigned Lane,
                          const Descriptor *Structure);

  Arguments &Given;
  std::map<Register, Sampler> StaticSamplers;
  struct View {
    std::unique_ptr<Storage> Memory;
    ResourceKind Kind;
  };
  std::map<Register, View> Views;
  std::map<Register, Scene> Scenes;
  std::vector<RayQuery> Queries;
  /// A thread's query is used again each time that it comes to the same place.
  llvm::DenseMap<std::pair<const llvm::Instruction *, uint32_t>, uint32_t>
      QueryNumbers;
};

/// Nothing for a library's resource that has none yet.
std::optional<Register> getRegister(const Descriptor &Which);

} // namespace dxc::run

#endif
