#include "DXIL/Names.h"

#include "DXIL/EntryPoints.h"

#include "llvm/Demangle/Demangle.h"

using namespace llvm;

std::string dxc::demangle(StringRef Symbol) {
  // The demangler recurses as deep as the name nests.
  constexpr size_t LongestDemangled = 2000;
  if (!Symbol.starts_with("\01") || Symbol.size() > LongestDemangled)
    return getUnmangledName(Symbol).str();
  std::unique_ptr<char, decltype(&std::free)> Text(
      microsoftDemangle(Symbol.drop_front(), nullptr, nullptr,
                        MSDemangleFlags(MSDF_NoAccessSpecifier |
                                        MSDF_NoCallingConvention |
                                        MSDF_NoReturnType | MSDF_NoMemberType |
                                        MSDF_NoVariableType)),
      &std::free);
  if (!Text)
    return getUnmangledName(Symbol).str();
  std::string Name = Text.get();
  for (StringRef Noise : {"class ", "struct ", "__restrict"})
    for (size_t At; (At = Name.find(Noise)) != std::string::npos;)
      Name.erase(At, Noise.size());
  return Name;
}
