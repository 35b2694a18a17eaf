// Rewrites DXC's text so that LLVM 22's parser reads it and loses nothing.
#ifndef DXC_LIB_DXILIO_READ_TEXTUPGRADER_H
#define DXC_LIB_DXILIO_READ_TEXTUPGRADER_H

#include "DxilIO/Read/Tokens.h"

namespace dxc::legacy {

/// Every line keeps its number. What is malformed stays for the parser to
/// report.
std::string upgradeText(llvm::StringRef Text, const TokenizedText &Tokenized);

} // namespace dxc::legacy

#endif
