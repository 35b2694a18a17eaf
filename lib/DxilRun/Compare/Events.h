// The ops that ask the system a question, or tell it something: those of rays,
// meshes and nodes, and the rest of each stage.
#ifndef DXC_LIB_DXILRUN_COMPARE_EVENTS_H
#define DXC_LIB_DXILRUN_COMPARE_EVENTS_H

#include "DxilRun/Compare/Scene.h"

namespace dxc::compare {

/// An op with effects is an event. Its operands are outputs, in the order of
/// its thread's events, and what comes back is seeded by that order. Any other
/// op may be moved, merged or dropped, so it is a function of its operands.
class Events {
public:
  Events(Scene &Around, const EntryPoint &Entry)
      : Around(Around), Entry(Entry) {}

  llvm::Error execute(run::Call &Op);
  /// A call of a function that is defined elsewhere is an event too.
  llvm::Error callUndefined(const llvm::CallInst &Where, run::Invocation &Call);

private:
  /// What is known of some operands, or of the ray query, hit or node that was
  /// made from them. Floats are summed, so that rounding changes little.
  struct Digest {
    Key Exact;
    double Smooth = 0;
    bool IsUndefined = false;
  };
  struct Object {
    Digest Made;
    /// Of a node or a record.
    std::string Name;
    uint32_t Instance = 0;
    bool IsOutput = false;
  };
  struct ThreadState {
    uint32_t Events = 0;
    /// Of records for the group, and for the thread.
    std::array<uint32_t, 2> Allocations = {};
  };
  /// One lane's call.
  struct Site {
    run::Call &Op;
    unsigned Lane;
    uint32_t Thread;
    /// What its pointer operand or result points at, if it has one.
    llvm::Type *Pointee;
  };

  run::Scalar makeObject(Object New);
  Object *findObject(run::Scalar Handle);
  Digest digestOperand(const Site &At, unsigned Position);

  void observeOperand(const Site &At, unsigned Position, Spot Event);
  Digest observe(const Site &At);
  Digest ask(const Site &At);
  run::Scalar answer(const Site &At, const Digest &Question,
                     const run::Leaf &Part, unsigned Component);
  /// Nothing unless the op gives a node, a record or a pointer.
  std::optional<run::Scalar> getHandle(const Site &At);
  void execute(const Site &At);

  Scene &Around;
  const EntryPoint &Entry;
  std::vector<Object> Objects;
  llvm::DenseMap<uint32_t, ThreadState> Threads;
};

} // namespace dxc::compare

#endif
