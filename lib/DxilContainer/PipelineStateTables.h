// The frame of PSV0: a header, then tables of records.
#ifndef DXC_LIB_DXILCONTAINER_PIPELINESTATETABLES_H
#define DXC_LIB_DXILCONTAINER_PIPELINESTATETABLES_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/Error.h"

namespace dxc {

struct PipelineStateTables {
  struct Element {
    /// Into Strings.
    uint32_t NameOffset = 0;
    /// Into SemanticIndices, which has one for each row.
    uint32_t FirstIndex = 0;
    uint32_t Rows = 0;
    /// The rest of the record: place, semantic, type and interpolation.
    llvm::StringRef Properties;
  };

  /// With zeros in the place of EntryNameOffset. Its size tells the version.
  std::string Header;
  std::optional<uint32_t> EntryNameOffset;
  llvm::SmallVector<llvm::StringRef, 8> Bindings;
  /// Each ends with a zero.
  llvm::StringRef Strings;
  llvm::SmallVector<uint32_t, 16> SemanticIndices;
  /// Of the input, the output and the patch signature, in that order.
  llvm::SmallVector<Element, 8> Elements;
  /// Of the outputs on the inputs and on SV_ViewID.
  llvm::StringRef Dependencies;

  /// The result points into \p Bytes, and so does each of its references.
  static llvm::Expected<PipelineStateTables> parse(llvm::StringRef Bytes);

  llvm::StringRef getString(uint32_t Offset) const {
    return Strings.slice(Offset, Strings.find('\0', Offset));
  }
  llvm::ArrayRef<uint32_t> getSemanticIndices(const Element &E) const {
    return llvm::ArrayRef(SemanticIndices).slice(E.FirstIndex, E.Rows);
  }
};

} // namespace dxc

#endif
