// ISG1, OSG1 and PSG1: the signatures, a row at a time.
#ifndef DXC_LIB_DXILIO_PARTS_SIGNATUREPARTS_H
#define DXC_LIB_DXILIO_PARTS_SIGNATUREPARTS_H

#include "DXIL/ShaderInfo.h"

namespace dxc {

/// How the parts and listings name a system value.
struct SystemValue {
  uint32_t Number = 0;
  llvm::StringRef Name = "NONE";
};

/// How they name a component type.
struct SignatureFormat {
  uint32_t Number = 0;
  llvm::StringRef Name = "unknown";
  uint32_t MinPrecision = 0;
};
SignatureFormat getSignatureFormat(ComponentType Type, const ShaderInfo &Info);

struct SignatureRow {
  const SignatureElement *Element;
  /// Where the element's name is, among the names of the part.
  uint32_t NameOffset;
  uint32_t SemanticIndex;
  SystemValue Value;
  /// UINT32_MAX if there is none.
  uint32_t Register;
  /// Bits for the register's columns.
  uint8_t Mask;
  uint8_t UsedMask;
};

/// In the order of the part.
std::vector<SignatureRow> getSignatureRows(const ShaderInfo &Info,
                                           SignatureKind Kind);

std::string writeSignaturePart(const ShaderInfo &Info, SignatureKind Kind);

} // namespace dxc

#endif
