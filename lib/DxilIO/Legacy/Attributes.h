// Attributes as LLVM 3.7 has them.
#ifndef DXC_LIB_DXILIO_LEGACY_ATTRIBUTES_H
#define DXC_LIB_DXILIO_LEGACY_ATTRIBUTES_H

#include "llvm/IR/Attributes.h"

namespace llvm {
class CallInst;
} // namespace llvm

namespace dxc::legacy {

/// A keyword, with or without a number, or else a string pair.
struct Attribute {
  /// The keyword's number in bitcode; 0 for a string pair.
  unsigned Code = 0;
  uint64_t Number = 0;
  llvm::StringRef Key;
  llvm::StringRef Value;

  bool operator<(const Attribute &Other) const {
    return std::tie(Code, Number, Key, Value) <
           std::tie(Other.Code, Other.Number, Other.Key, Other.Value);
  }
};

/// The attributes of one position, numbered as llvm::AttributeList does.
struct AttributeGroup {
  unsigned Index;
  std::vector<Attribute> Attributes;

  bool operator<(const AttributeGroup &Other) const {
    return std::tie(Index, Attributes) <
           std::tie(Other.Index, Other.Attributes);
  }
};

using AttributeGroups = std::vector<AttributeGroup>;

/// False if \p A is not an attribute that DXIL may have.
bool isValid(const Attribute &A);

/// \p Typed gives sret and byval their types.
llvm::AttributeList upgradeAttributes(const AttributeGroups &Groups,
                                      llvm::FunctionType *Typed);

/// Leaves out what 3.7 lacks, all of which only informs optimisers, and what
/// importing added.
AttributeGroups downgradeAttributes(llvm::AttributeList List);

/// The same, but an op's declaration gets the attributes that DXC gives it.
AttributeGroups downgradeAttributes(const llvm::Function &F);

void print(const Attribute &A, llvm::raw_ostream &OS);

} // namespace dxc::legacy

#endif
