// The signatures of a stage: its inputs, which are seeded or come from the
// stage before it, and its outputs.
#ifndef DXC_LIB_DXILRUN_COMPARE_VARYINGS_H
#define DXC_LIB_DXILRUN_COMPARE_VARYINGS_H

#include "DxilRun/Compare/Scene.h"

namespace dxc::compare {

/// An error unless \p Earlier has, in the right registers, all that \p Later
/// reads from it. \p BySemantic lets any register be right.
llvm::Error checkLinkage(const EntryPoint &Earlier, const EntryPoint &Later,
                         bool BySemantic);

class Varyings {
public:
  /// \p Earlier is null for the first stage, and must outlive this.
  Varyings(Scene &Around, const EntryPoint &Entry, const Varyings *Earlier)
      : Around(Around), Entry(Entry), Earlier(Earlier) {}

  /// Whether \p Op loads, evaluates or stores an element.
  static bool accesses(const OpInfo &Op);
  llvm::Error access(run::Call &Op);

  void emitVertex(const run::Call &Op);
  void discard(const run::Call &Op);
  /// For a stage whose threads do not each make one vertex.
  void setVertexCount(uint32_t Count) { VertexCount = Count; }
  uint32_t getVertexCount() const { return VertexCount; }

  /// Adds the outputs to the outcome. \p Later, if any, is the stage that takes
  /// all but the system values; \p Helpers are the pixels that have none.
  void publish(const EntryPoint *Later, const llvm::BitVector &Helpers);

  /// A scalar of a signature.
  struct Slot {
    SignatureKind Kind;
    uint32_t Element, Row, Column;
  };

private:
  /// By signature, element, row, column, and vertex, primitive or thread.
  using Values = llvm::MapVector<std::array<uint32_t, 5>, Output,
                                 std::map<std::array<uint32_t, 5>, unsigned>>;

  const SignatureElement &getElement(Slot At) const {
    return Entry.IO[At.Kind][At.Element];
  }
  run::Scalar getWritten(Slot At, uint32_t Index, const run::Leaf &As) const;
  run::Scalar getVertexInput(const run::Call &Op, Slot At, uint32_t Vertex);
  run::Scalar loadPixelInput(const run::Call &Op, unsigned Lane, Slot At);
  run::Scalar load(const run::Call &Op, unsigned Lane, Slot At);
  void store(const run::Call &Op, unsigned Lane, Slot At);

  Scene &Around;
  const EntryPoint &Entry;
  const Varyings *Earlier;
  Values Written;
  uint32_t VertexCount = 0;
  /// Of a geometry shader, by thread: the next vertex, and how many it has
  /// emitted. Only those of the first thread go on to the next stage.
  std::map<uint32_t, std::pair<Values, uint32_t>> Pending;
  /// By thread.
  std::map<uint32_t, const llvm::Instruction *> Discarded;
};

} // namespace dxc::compare

#endif
