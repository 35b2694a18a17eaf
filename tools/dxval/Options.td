// The options of dxval.
include "Driver/Options/Spellings.td"

def Validating : Section<"1", "Validating">;
let Group = Validating in {
  defm o : Valued<AsInDxc, "o", "OUT", "Write the one input as a signed container, if it is valid">;
  defm j : Glued<["-"], "j", "N", "Use N threads; the default is one a core">;
  def json : Switch<AsOurs, "json", "Print the results as JSON">;
  def strict : Switch<AsOurs, "strict", "Make errors of the warnings">;
}

def Rules : Section<"2", "Rules">;
let Group = Rules in {
  defm explain : Valued<AsOurs, "explain", "RULE", "Say what a rule means, such as INSTR.NOUDIVBYZERO">;
  def rules : Switch<AsOurs, "rules", "List all rules">;
}
