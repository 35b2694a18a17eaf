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

// Those of dxrun and of dxspv run.
multiclass BindingOptions<list<string> prefixes> {
  defm bind : Valued<prefixes, "bind", "register=what", "A file, a number of zero bytes, numbers such as\nf32:1,2,3, or a sampler such as linear,wrap">;
  defm size : Valued<prefixes, "size", "register=WxH", "The size of a texture">;
  defm format : Valued<prefixes, "format", "register=format", "The format of a texture or typed buffer, such as rgba8">;
  defm save : Valued<prefixes, "save", "register=file", "Write a resource after the run">;
  defm print : Valued<prefixes, "print", "register:type[:columns]", "\nShow a resource as f16, f32, f64, i8 to i64, u8 to u64\nor x8 to x64">;
}

def About : Section<"9", "About">;
let Group = About in {
  def help : Switch<AsOurs, "help", "Show this, as -? does">;
  def version : Switch<AsOurs, "version", "Show the versions">;
}
def : Flag<AsInDxc, "?">, Alias<help>;
def : Flag<["-", "--"], "h">, Alias<help>;
