// The options of dxrun.
include "Driver/Options/Spellings.td"

def Running : Section<"1", "Running">;
let Group = Running in {
  defm groups : Valued<AsOurs, "groups", "X,Y,Z", "How many groups (default 1,1,1)">;
  defm wave_size : Valued<AsOurs, "wave-size", "LANES", "4, 8, 16, 32, 64 or 128. The default is the size that\nthe shader prefers, or the nearest to 32 that it allows">;
  defm E : Valued<AsInDxc, "E", "NAME", "Which compute shader of a library to run">;
}

def Resources : Section<"2", "Resources">;
let Group = Resources in {
  defm "" : BindingOptions<AsOurs>;
  defm levels : Valued<AsOurs, "levels", "register=count", "How many mip levels a texture has">;
  defm samples : Valued<AsOurs, "samples", "register=count", "How many samples a texel has">;
  defm mapped : Valued<AsOurs, "mapped", "register=bytes", "How much of a tiled resource is mapped">;
}

def Checking : Section<"3", "Checking">;
let Group = Checking in {
  def no_checks : Switch<AsOurs, "no-checks", "Do not look for races, undefined values and the like">;
  defm trace : Valued<AsOurs, "trace", "X,Y,Z", "Print the values of the thread with this\nSV_DispatchThreadID">;
  defm max_steps : Valued<AsOurs, "max-steps", "N", "When to give up on a group (default 100000000)">;
}
