// One instruction in DXC's text dialect, with the comments that DXC adds.
#ifndef DXC_LIB_DXILIO_WRITE_INSTRUCTIONPRINTER_H
#define DXC_LIB_DXILIO_WRITE_INSTRUCTIONPRINTER_H

#include "DxilIO/Write/OperandPrinter.h"

#include <map>

namespace dxc::legacy {

class InstructionPrinter : public OperandPrinter {
public:
  InstructionPrinter(const Module &M, llvm::raw_ostream &OS)
      : OperandPrinter(M, OS) {}

  void printInstruction(const Instruction &I);

  /// The attributes at one position of list \p Id, or null.
  const AttributeGroup *findAttributes(unsigned Id, unsigned Index) const;
  /// Prints a space before each.
  void printAttributes(unsigned Id, unsigned Index);
  /// Prints " #N" if list \p Id has function attributes.
  void printAttributeReference(unsigned Id);
  void printAttachments(llvm::ArrayRef<Attachment> Attachments,
                        llvm::StringRef Separator);
  void printMetadataName(llvm::StringRef Name);
  void printCallingConvention(unsigned Convention);

  /// What each #N stands for.
  std::vector<const AttributeGroup *> ReferencedGroups;

private:
  void printFlags(const Instruction &I);
  void printOperands(const Instruction &I);
  void printMemoryOperands(const Instruction &I);
  void printCall(const Instruction &I);
  void printComments(const Instruction &I);

  std::map<AttributeGroup, unsigned> GroupIds;
};

} // namespace dxc::legacy

#endif
