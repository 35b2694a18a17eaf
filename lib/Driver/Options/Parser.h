// Reading a command line with a table of options, and showing that table.
#ifndef DXC_LIB_DRIVER_OPTIONS_PARSER_H
#define DXC_LIB_DRIVER_OPTIONS_PARSER_H

#include "Driver/Arguments.h"

#include "llvm/Option/Arg.h"
#include "llvm/Option/OptTable.h"

namespace dxc {

/// An option may start with a slash, and so may a path. Given a word that reads
/// as an option, and the value in that word if any, tells whether it is a path.
using PathTest =
    llvm::function_ref<bool(llvm::StringRef Word, llvm::StringRef Value)>;

/// Gets an option, input or unknown word, and the word that it starts with.
using OptionHandler =
    llvm::function_ref<llvm::Error(const llvm::opt::Arg &, const Word &)>;

/// Hands \p Words to \p Handle in order, up to the first error, to which it
/// adds the word's place. An option without its value is an error.
llvm::Error forEachOption(const llvm::opt::OptTable &Table,
                          llvm::ArrayRef<Word> Words, OptionHandler Handle,
                          PathTest IsPath = nullptr);

/// Names the nearest option, if one is near.
llvm::Error reportUnknownOption(const llvm::opt::OptTable &Table,
                                llvm::StringRef Text);

/// The options that have a help text, under the titles of their groups: of all
/// groups, or of those in \p Only.
void printOptions(const llvm::opt::OptTable &Table, llvm::raw_ostream &OS,
                  llvm::ArrayRef<unsigned> Only = {});

} // namespace dxc

#endif
