// The options of dxspv. Main.cpp says which groups each subcommand takes.
include "Driver/Options/Spellings.td"

// No slash, as there is no program of DXC's to stand in for.
defvar Short = ["-", "--"];
defvar Long = ["--", "-"];

def Passes : Section<"1a", "Passes">;
let Group = Passes in {
  def wrap_opkill : Switch<Long, "wrap-opkill", "Only out of those that continue constructs reach">;
  def wrap_opkill_EQ : Joined<Long, "wrap-opkill=">, MetaVarName<"all">, HelpText<"Move OpKill and OpTerminateInvocation out of all functions">;
  def fold_copy_logical : Switch<Long, "fold-copy-logical", "Fold OpCopyLogical of constructs and constants">;
  defm target_env : Valued<Long, "target-env", "ENV", "As in spirv-opt: vulkan1.3, spv1.6, ...">;
}

def Constants : Section<"1b", "Specialization constants">;
let Group = Constants in {
  defm spec_constant : Valued<Long, "spec-constant", "ID=VALUE", "Fix the value of one">;
  def spec_defaults : Switch<Long, "spec-defaults", "Fix the others at their defaults">;
}

def Running : Section<"1c", "Running">;
let Group = Running in {
  defm groups : Valued<Long, "groups", "X,Y,Z", "How many groups (default 1,1,1)">;
  defm "" : BindingOptions<Long>;
  def list_devices : Switch<Long, "list-devices", "Show the devices and their matrices">;
  defm device : Valued<Long, "device", "NUMBER|NAME", "Where to run (default: the first in the list)">;
  defm timeout : Valued<Long, "timeout", "SECONDS", "When to give up (default 60)">;
}

def Translation : Section<"2", "Translating DXIL">;
let Group = Translation in {
  defm linalg : Valued<Long, "linalg", "MODE", "What LinAlg matrices become. native: cooperative\nmatrices, or an error. emulate: plain code. auto, the\ndefault: the first where a shape fits, else the second">;
  defm wave_size : Valued<Long, "wave-size", "LANES", "Replace the shader's WaveSize attribute">;
  def no_remarks : Switch<Long, "no-remarks", "Do not say what became of each matrix type">;
}

class Shift<string name, string help>
    : MultiArg<Short, name, 2>, MetaVarName<"SHIFT SPACE">, HelpText<help>;

def Target : Section<"3", "The device and its bindings">;
let Group = Target in {
  defm matrix_shape : Valued<Long, "matrix-shape", "MxNxK:A,B,C", "\nA shape that the device has, as run --list-devices\nshows it; give all of them">;
  def fvk_b_shift : Shift<"fvk-b-shift", "The binding of b0 in a space, or in 'all' (default 0)">;
  def fvk_t_shift : Shift<"fvk-t-shift", "The binding of t0 (default 1000)">;
  def fvk_u_shift : Shift<"fvk-u-shift", "The binding of u0 (default 2000)">;
  def fvk_s_shift : Shift<"fvk-s-shift", "The binding of s0 (default 3000)">;
}

def Pointers : Section<"4", "Pointers">;
let Group = Pointers in
def untyped_pointers : Switch<Long, "untyped-pointers", "Use SPV_KHR_untyped_pointers">;

def Output : Section<"5", "Output">;
let Group = Output in {
  defm o : Valued<Short, "o", "FILE", "Where to write; - is standard output, the default for text">;
  def S : Switch<Short, "S", "Write text">;
}

def SpirvOutput : Section<"6", "SPIR-V output">;
let Group = SpirvOutput in {
  def raw_id : Switch<Long, "raw-id", "With -S, write every id as its number">;
  def validate : Switch<Long, "validate", "Write the result only if all of it is valid">;
  def no_validate : Switch<Long, "validate=false", "Validate nothing. By default, from-llvm validates each\nform of instruction once">;
}
def : Flag<Long, "validate=true">, Alias<validate>;
