// The options of dxopt. Those that choose passes are also for a pass file,
// dxilOptimize and DXC_PASSES. An option that is not here names a pass.
include "Spellings.td"

def Passes : Section<"1", "Passes">;
let Group = Passes in {
  def passes : Switch<AsInDxc, "passes", "List the passes">;
  def pass_details : Switch<AsInDxc, "pass-details", "List the passes with descriptions and arguments">;
  def passes_EQ : Joined<AsInDxc, "passes=">, MetaVarName<"PIPELINE">, HelpText<"Run passes, in LLVM's syntax">;
  defm pf : Valued<AsInDxc, "pf", "FILE", "Run the passes in FILE, one a line">;
  def opt_fn_passes : Switch<AsInDxc, "opt-fn-passes", "Run the passes that follow before all others">;
  def opt_mod_passes : Switch<AsInDxc, "opt-mod-passes", "End that list">;
  defm set : Valued<AsOurs, "set", "NAME=VALUE", "Fix a cbuffer member to a constant">;
  defm load_pass_plugin : Valued<AsInDxc, "load-pass-plugin", "FILE", "Load passes built against LLVM 22">;
  defm shader_model : Valued<AsOurs, "shader-model", "6.N", "The model, 6.6 to 6.9, that -dxil-emulate-linalg targets">;
  def strict : Switch<AsOurs, "strict", "Make errors of the warnings of -dxil-verify and -dxil-late">;
}

def Output : Section<"2", "Output">;
let Group = Output in {
  defm o : Valued<AsInDxc, "o", "OUT", "Write text to a .ll file, bitcode to a .bc file, and\notherwise the kind that was read; - is standard output">;
  def S : Switch<AsInDxc, "S", "Print the result as text">;
  defm emit : Valued<AsOurs, "emit", "KIND", "Write a container, bitcode, text (DXC's) or llvm (22's)">;
  def reencode : Switch<AsOurs, "reencode", "Write the module even if no pass changed it">;
  def Vd : Switch<AsInDxc, "Vd", "Do not validate a container, and leave it unsigned">;
  defm pdb : Valued<AsOurs, "pdb", "IN", "Rewrite the shader's PDB too, to -Fd">;
  defm Fd : Valued<AsInDxc, "Fd", "OUT", "Where the PDB of --pdb goes; it may be a folder/">;
  def info : Switch<AsOurs, "info", "Show parts, stage, resources, matrix types and ops">;
  def json : Switch<AsOurs, "json", "With --info: as JSON">;
}

def Watching : Section<"3", "Watching passes">;
let Group = Watching in {
  def print_module : Switch<AsInDxc, "print-module", "Print the module at this point">;
  def print_banner : Joined<AsInDxc, "print-module:">, MetaVarName<"BANNER">, HelpText<"The same, under a banner">;
  def print_changed : Switch<AsOurs, "print-changed", "Print the module after each pass that changed it">;
  def print_after_all : Switch<AsOurs, "print-after-all", "Print the module after each pass">;
  def verify_each : Switch<AsOurs, "verify-each", "Check the IR after each pass">;
  def check_each : Switch<AsOurs, "check-each", "Validate the shader after each pass, and compare what it\ncomputes with the input">;
  def time_passes : Switch<AsOurs, "time-passes", "Show the time that each pass took">;
  def stats : Switch<AsOurs, "stats", "Show what each pass did to the size of the code">;
}
def : Joined<AsInDxc, "print-module=">, Alias<print_banner>;

// From dxopt to dxopt-llvm: the text of the next -pf that cannot be read twice.
def piped_passes : Joined<["--"], "piped-passes=">;
