// How the options of dxlink and dxopt may be written. The first prefix is the
// one that the help shows.
include "llvm/Option/OptParser.td"

defvar AsInDxc = ["-", "--", "/"];
defvar AsOurs = ["--", "-", "/"];

// The help shows the groups that have a title, in the order of their names.
class Section<string name, string title> : OptionGroup<name>, HelpText<title>;

class Switch<list<string> prefixes, string name, string help = "">
    : Flag<prefixes, name>, HelpText<help>;

// -NAME VALUE, or -NAME=VALUE.
multiclass Valued<list<string> prefixes, string name, string value = "",
                  string help = ""> {
  def NAME : Separate<prefixes, name>, MetaVarName<value>, HelpText<help>;
  def NAME # _EQ : Joined<prefixes, name # "=">, Alias<!cast<Option>(NAME)>;
}

// Also -NAMEVALUE.
multiclass Glued<list<string> prefixes, string name, string value = "",
                 string help = ""> {
  def NAME : JoinedOrSeparate<prefixes, name>, MetaVarName<value>,
             HelpText<help>;
  def NAME # _EQ : Joined<prefixes, name # "=">, Alias<!cast<Option>(NAME)>;
}

def About : Section<"9", "About">;
let Group = About in {
  def help : Switch<AsOurs, "help", "Show this, as -? does">;
  def version : Switch<AsOurs, "version", "Show the versions">;
}
def : Flag<AsInDxc, "?">, Alias<help>;
def : Flag<["-", "--"], "h">, Alias<help>;
