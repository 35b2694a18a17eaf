// All that lies outside a shader. A client of the interpreter implements it.
#ifndef DXC_LIB_DXILRUN_WORLD_H
#define DXC_LIB_DXILRUN_WORLD_H

#include "DxilRun/Call.h"

namespace dxc::run {

/// Something that a shader must not do, and that a GPU may not show.
struct Finding {
  enum Category : uint8_t {
    Race,
    /// Of a variable, a payload, an array of resources or an element of a
    /// structured buffer. A read is undefined, and a write is dropped.
    OutOfBounds,
    /// Also an op on a matrix that only some of its threads reach.
    DivergentBarrier,
    /// An undefined value is written to memory that other threads can see.
    UndefinedStore,
    /// An undefined value says where to write. The write is dropped.
    UndefinedAddress,
    /// A branch on an undefined value, or one that reaches `unreachable`.
    UndefinedBranch,
    /// Lanes use different resources, by an index that is not marked so.
    UnmarkedIndex,
  };
  Category Kind;
  const llvm::Instruction *Where;
  /// Names the threads. makeErrorAt adds the instruction and the HLSL line.
  std::string Message;
  /// Of a race: the earlier access.
  const llvm::Instruction *Earlier = nullptr;
};

class World {
public:
  virtual ~World() = default;

  /// The contents behind \p Which, valid as long as the interpreter. It is
  /// asked when a load, a store or getDimensions first needs them.
  virtual llvm::Expected<Storage &> bind(const Descriptor &Which) = 0;

  /// Runs an op whose meaning lies outside the shader, and sets its result,
  /// which starts undefined. These are the ops of signatures, samplers, rays,
  /// meshes, nodes and the other stages; isExternal tells which.
  ///
  /// Afterwards the interpreter makes helpers of the lanes that Discard names,
  /// and ends those of an op that has OpProperty::EndsInvocation.
  virtual llvm::Error execute(Call &Op) = 0;

  /// Runs a call of a function that no module defines. By default, an error.
  virtual llvm::Error callUndefined(const llvm::CallInst &Where, Invocation &);

  /// Before a wave starts: sets the function's arguments, which are undefined.
  virtual llvm::Error enter(Invocation &) { return llvm::Error::success(); }
  /// Once a wave has ended. Its lanes are those that returned.
  virtual llvm::Error leave(Invocation &) { return llvm::Error::success(); }

  /// Called once for each category and instruction. The shader carries on.
  virtual void report(const Finding &Found) = 0;

  /// With Options::Nudges: may change each float that a device may round in
  /// another way. Those are the results of `fast` math, of approximate ops and
  /// dot products that are not precise, and of narrowing to a half.
  virtual uint64_t nudge(const llvm::Instruction &, llvm::Type * /*Scalar*/,
                         uint64_t Bits) {
    return Bits;
  }

  /// With Options::Traces: called after each instruction that gives a value.
  virtual void trace(const WaveView &, const llvm::Instruction &, Values) {}
};

/// Whether the interpreter leaves \p Op to World::execute.
bool isExternal(const OpInfo &Op);

} // namespace dxc::run

#endif
