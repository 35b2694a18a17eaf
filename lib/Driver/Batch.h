// A batch file: a link on each line. See docs/linking.md.
#ifndef DXC_LIB_DRIVER_BATCH_H
#define DXC_LIB_DRIVER_BATCH_H

#include "Driver/LinkCommand.h"

#include "llvm/ADT/StringMap.h"

namespace dxc {

/// Keeps little more than the words of each line, as there may be very many.
class Batch {
public:
  struct Line {
    /// In the file, from 1.
    size_t Number = 0;
    /// The indices of the earlier lines that write its libraries.
    llvm::ArrayRef<size_t> Prerequisites;
    llvm::ArrayRef<Word> Words;
    llvm::ArrayRef<llvm::StringRef> ResponseFiles;
    /// Of its libraries, as a guess at how long it takes.
    uint64_t Bytes = 0;
    /// Why the line cannot run; empty if it can.
    llvm::StringRef Problem;
  };

  /// Each line adds to \p Defaults, whose command files should include the
  /// batch. A wrong line is not an error yet.
  static llvm::Expected<Batch> parse(llvm::StringRef Bytes,
                                     LinkCommand Defaults);

  llvm::Expected<LinkCommand> getCommand(const Line &L) const;

  std::vector<Line> Lines;
  /// How often the lines name each library.
  llvm::StringMap<size_t> Uses;
  /// The defaults' -MF and -Fe, which are for all lines together.
  std::string DependencyFile, ErrorFile;

private:
  llvm::Error split(llvm::StringRef Text, Line &L);

  LinkCommand Defaults;
  llvm::BumpPtrAllocator Storage;
};

} // namespace dxc

#endif
