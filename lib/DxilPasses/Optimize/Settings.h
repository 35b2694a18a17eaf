// From the words of --set to the bytes that they stand for.
#ifndef DXC_LIB_DXILPASSES_OPTIMIZE_SETTINGS_H
#define DXC_LIB_DXILPASSES_OPTIMIZE_SETTINGS_H

#include "DxilAnalysis/BufferMembers.h"

#include <map>

namespace dxc {

struct FixedRow {
  std::array<std::optional<uint8_t>, CBufferRowBytes> Bytes;
  /// It is in an array or a matrix, so a variable index may lead to it.
  bool IsIndexable = false;
};

/// By the cbuffer's name, and then by the row's number.
using FixedRows = std::map<uint64_t, FixedRow>;
using FixedBuffers = std::map<llvm::StringRef, FixedRows>;

/// The members that settings may name.
class SettingParser {
public:
  SettingParser(const SettingParser &) = delete;

  /// For the cbuffers that \p M has now.
  static llvm::Expected<std::unique_ptr<SettingParser>>
  read(const llvm::Module &M);
  /// The same, for a caller that has read its \p Resources.
  static llvm::Expected<std::unique_ptr<SettingParser>>
  read(const llvm::Module &M, llvm::ArrayRef<Resource> Resources);

  /// Whether each cbuffer has its reflection, which names its members.
  bool knowsAllBuffers() const { return KnowsAllBuffers; }

  /// A setting is NAME=VALUE. NAME is as in HLSL, such as `rain`, `m._m01` or
  /// `Frame.lights[2].color.rg`. VALUE has a number, true or false for each
  /// component, in the order of an initialiser and with commas between.
  llvm::Expected<FixedBuffers> parse(llvm::ArrayRef<std::string> Settings);

  /// Whether a cbuffer has the variable that \p Setting starts with.
  bool knows(llvm::StringRef Setting) const;

private:
  SettingParser(llvm::ArrayRef<Resource> Resources, TypeAnnotations Annotations,
                const llvm::DataLayout &DL);

  struct Variable {
    const Resource *Buffer;
    BufferMember Member;
  };

  llvm::Expected<const Variable &> takeVariable(llvm::StringRef &Name) const;
  llvm::Error add(llvm::StringRef Setting, FixedBuffers &Fixed);
  std::string listCandidates(llvm::StringRef Name) const;

  std::vector<Resource> Resources;
  TypeAnnotations Annotations;
  const llvm::DataLayout &DL;
  /// The top-level members of all cbuffers, by name.
  std::multimap<llvm::StringRef, Variable> Variables;
  bool KnowsAllBuffers = true;
};

} // namespace dxc

#endif
