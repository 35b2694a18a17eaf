// The options of dxdiff and dxilCompare.
include "Spellings.td"

// No slash, as there is no program of DXC's to stand in for.
defvar Short = ["-", "--"];
defvar Long = ["--", "-"];

def Comparing : Section<"1", "Comparing">;
let Group = Comparing in {
  defm E : Valued<Short, "E", "NAME", "Of libraries, compare only this shader or function">;
  defm set : Valued<Long, "set", "NAME=VALUE", "Give a cbuffer member of A this value in every input">;
  defm seed : Valued<Long, "seed", "N", "The seed of the first input (default 1)">;
  defm inputs : Valued<Long, "inputs", "N", "Try this many inputs, and not as many as the code needs">;
  defm max_steps : Valued<Long, "max-steps", "N", "When to give up on a group of A (default 5000000)">;
  defm wave_size : Valued<Long, "wave-size", "N", "Use only this wave size, from 4 to 128">;
  def by_semantic : Switch<Long, "by-semantic", "Let the stages of A have an output and its input in different registers">;
  def json : Switch<Long, "json", "Print the report as JSON">;
}
