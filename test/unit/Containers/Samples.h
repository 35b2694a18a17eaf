// The containers that DXC wrote, and what the tests do with them.
#ifndef DXC_TEST_UNIT_CONTAINERS_SAMPLES_H
#define DXC_TEST_UNIT_CONTAINERS_SAMPLES_H

#include "DxilContainer/Program.h"
#include "DxilIO/Parts/ContainerIO.h"
#include "Support/Files.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <gtest/gtest.h>

namespace dxc {

template <typename T> T orDie(llvm::Expected<T> Value) {
  if (!Value)
    llvm::report_fatal_error(Value.takeError());
  return std::move(*Value);
}

template <typename T> std::string messageOf(llvm::Expected<T> Value) {
  return toString(Value.takeError());
}

/// \p File is in Inputs/compile.
inline std::string load(const llvm::Twine &File) {
  return orDie(readFile(("Inputs/compile/" + File).str()))->getBuffer().str();
}

/// The names of the containers, without .dxil.
inline std::vector<std::string> listSamples() {
  std::vector<std::string> Names;
  std::error_code Failure;
  for (llvm::sys::fs::directory_iterator File("Inputs/compile", Failure), End;
       !Failure && File != End; File.increment(Failure))
    if (llvm::sys::path::extension(File->path()) == ".dxil")
      Names.push_back(llvm::sys::path::stem(File->path()).str());
  llvm::sort(Names);
  return Names;
}

/// Such as "SFI0 ISG1 DXIL".
inline std::string listParts(llvm::StringRef Bytes) {
  std::string Names;
  for (const Part &P : orDie(Container::parse(Bytes)).Parts)
    Names += (Names.empty() ? "" : " ") + P.Name.str();
  return Names;
}

} // namespace dxc

#endif
