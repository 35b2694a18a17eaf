// The options of a link: dxlink's, a batch line's, dxilLink's and IDxcLinker's.
// Every flag of dxc is here, so that any other word is a mistake.
include "Spellings.td"

def Target : Section<"1", "What to make">;
let Group = Target in {
  defm T : Glued<AsInDxc, "T", "PROFILE", "The target, such as ps_6_6, lib_6_8 or lib_6_x">;
  defm E : Glued<AsInDxc, "E", "ENTRY", "The shader (default: main)">;
  defm exports : Valued<AsInDxc, "exports", "\"a,b=f;g\"", "For a library: export f as a and b, and g">;
  def export_shaders_only : Switch<AsInDxc, "export-shaders-only", "For a library: export only the shaders">;
  defm set : Valued<AsOurs, "set", "NAME=VALUE", "Fix a cbuffer member or a uniform to a constant">;
  def keep_unused_resources : Switch<AsOurs, "keep-unused-resources", "Keep the bindings of resources that constants switch off">;
  def emulate_linalg : Switch<AsOurs, "emulate-linalg", "Rewrite LinAlg as plain DXIL, for shader model 6.9 at most">;
  defm shader_model : Valued<AsOurs, "shader-model", "6.N", "With --emulate-linalg: for this model, from 6.6">;
  def res_may_alias : Switch<AsInDxc, "res-may-alias", "Do not promise that the UAVs are distinct">;
  def same_matrix_order : Switch<AsOurs, "same-matrix-order", "All libraries were compiled with -Zpr, or all without">;
  def Od : Switch<AsInDxc, "Od", "Do not optimise">;
  def O3 : Switch<AsInDxc, "O3">;
}
def : Flag<AsInDxc, "res_may_alias">, Alias<res_may_alias>;
def : Flag<AsInDxc, "O0">, Alias<Od>;
def : Flag<AsInDxc, "O1">, Alias<O3>;
def : Flag<AsInDxc, "O2">, Alias<O3>;

def Output : Section<"2", "Output (without any, the listing is printed)">;
let Group = Output in {
  defm Fo : Glued<AsInDxc, "Fo", "FILE", "The container">;
  defm Fc : Glued<AsInDxc, "Fc", "FILE", "The listing">;
  defm Fh : Glued<AsInDxc, "Fh", "FILE", "A C header">;
  defm Vn : Glued<AsInDxc, "Vn", "NAME", "The name of the array in the header">;
  defm Fre : Glued<AsInDxc, "Fre", "FILE", "Reflection">;
  defm Frs : Glued<AsInDxc, "Frs", "FILE", "The root signature">;
  defm Fsh : Glued<AsInDxc, "Fsh", "FILE", "The hash">;
  defm Fd : Glued<AsInDxc, "Fd", "FILE", "A PDB; FOLDER/ names it after the hash">;
  defm Fe : Glued<AsInDxc, "Fe", "FILE", "A copy of the warnings and errors">;
  defm MF : Glued<AsInDxc, "MF", "FILE", "A rule for make or ninja">;
}

def Parts : Section<"3", "Parts of the container">;
let Group = Parts in {
  def Qembed_debug : Switch<AsInDxc, "Qembed_debug", "Keep debug info beside a PDB">;
  def Qstrip_debug : Switch<AsInDxc, "Qstrip_debug", "Leave out debug info">;
  def Qstrip_reflect : Switch<AsInDxc, "Qstrip_reflect", "Leave out reflection">;
  def Qstrip_rootsignature : Switch<AsInDxc, "Qstrip_rootsignature", "Leave out the root signature">;
  def Qkeep_reflect_in_dxil : Switch<AsInDxc, "Qkeep_reflect_in_dxil", "Keep reflection in the program too">;
  def Qstrip_reflect_from_dxil : Switch<AsInDxc, "Qstrip_reflect_from_dxil">;
  def Zss : Switch<AsInDxc, "Zss", "Hash the program with its debug info">;
  def Zsb : Switch<AsInDxc, "Zsb">;
}

def Checks : Section<"4", "Validation and warnings">;
let Group = Checks in {
  defm validator : Valued<AsOurs, "validator", "LIBRARY", "Also run DXC's validator (default: $DXC_LIBRARY)">;
  defm validator_version : Valued<AsInDxc, "validator-version", "M.N", "Write for this validator">;
  def check : Switch<AsOurs, "check", "Run the result and the unlinked libraries, and compare them">;
  def Vd : Switch<AsInDxc, "Vd", "Neither verify nor sign">;
  def WX : Switch<AsInDxc, "WX", "Make errors of the warnings about the code">;
  def no_warnings : Switch<AsInDxc, "no-warnings", "Hide the warnings about the code">;
  def Qunused_arguments : Switch<AsInDxc, "Qunused-arguments", "Do not warn of flags that act only when compiling">;
}
def : Flag<["-"], "Werror">, Alias<WX>;

def Batches : Section<"5", "Many links">;
let Group = Batches in {
  defm vary : Valued<["--", "-"], "vary", "'NAME=a;b'", "Link with each of these values for --set NAME">;
  defm vary_library : Valued<["--", "-"], "vary-library", "'NAME=A;B'", "Link with each of these libraries in this place">;
  defm manifest : Valued<["--", "-"], "manifest", "FILE", "List the permutations and their files, as JSON">;
  defm cache : Valued<["--", "-"], "cache", "FOLDER", "Skip the links whose results are kept there">;
  defm cache_policy : Valued<["--", "-"], "cache-policy", "POLICY", "When to prune, such as cache_size_bytes=1g">;
  defm batch : Valued<["--", "-"], "batch", "FILE", "Run a link for each line; other options apply to all">;
  defm j : Glued<["-", "--"], "j", "N", "Use up to N threads (default: one for each core)">;
}

def Pipelines : Section<"6", "The stages of a pipeline, optimised together">;
let Group = Pipelines in {
  def pipeline : Switch<["--", "-"], "pipeline", "The inputs are finished shaders, in order; or libraries, with --stage">;
  defm stage : Valued<["--", "-"], "stage", "PROFILE:ENTRY", "Link this stage; :LIBRARY at the end adds one for it alone">;
  defm keep : Valued<["--", "-"], "keep", "SEMANTIC", "Leave this output as it is, for stream output">;
  defm out_dir : Valued<["--", "-"], "out-dir", "FOLDER", "Write each stage there, under its own name">;
}

// From dxlink to dxlink-dynamic: a response file that is expanded already.
def expanded : Joined<["--"], "expanded=">;

// The rest are dxc's, and do nothing in a link. They are of three kinds.

// 1. About the source, the messages or the speed, so the result is right.
def Harmless : OptionGroup<"harmless">;
let Group = Harmless in {
  foreach name = [
      "all-resources-bound", "all_resources_bound", "all-warnings", "Cc",
      "disable-exception-handling", "disable-lifetime-markers",
      "enable-lifetime-markers", "fdiagnostics-color",
      "fdiagnostics-show-option", "fdisable-loc-tracking", "ffinite-math-only",
      "flegacy-macro-expansion", "fnew-inlining-behavior",
      "fno-diagnostics-show-option", "force-zero-store-lifetimes",
      "ftime-report", "ftime-trace", "Gec", "Ges", "Gfa", "Gfp", "H",
      "ignore-line-directives", "link", "Lx", "Ni", "No", "nologo",
      "preserve-intermediate-values", "print-after-all", "print-before-all",
      "Qsource_in_debug_module", "Qstrip_priv", "v", "verbose", "Vi", "Zi", "Zs",
      // For SPIR-V, so dxc ignores them for DXIL too.
      "fspv-enable-maximal-reconvergence", "fspv-fix-func-call-arguments",
      "fspv-flatten-resource-arrays", "fspv-preserve-bindings",
      "fspv-preserve-interface", "fspv-print-all", "fspv-reduce-load-size",
      "fspv-reflect", "fspv-use-descriptor-heap", "fspv-use-emulated-heap",
      "fspv-use-legacy-buffer-matrix-order", "fspv-use-unknown-image-format",
      "fspv-use-vulkan-memory-model", "fvk-auto-shift-bindings", "fvk-invert-y",
      "fvk-support-nonzero-base-instance", "fvk-support-nonzero-base-vertex",
      "fvk-use-dx-layout", "fvk-use-dx-position-w", "fvk-use-gl-layout",
      "fvk-use-scalar-layout"] in
    def : Flag<AsInDxc, name>;
  foreach name = [
      "fdiagnostics-format=", "ferror-limit=", "fspv-debug=",
      "fspv-entrypoint-name=", "fspv-extension=", "fspv-target-env=",
      "ftime-trace=", "ftime-trace-granularity=", "fvk-stage-io-order=",
      "Oconfig=", "W"] in
    def : Joined<["-"], name>;
  foreach name = ["D", "HV", "I"] in
    def : JoinedOrSeparate<AsInDxc, name>;
  foreach name = ["fspv-max-id", "memdep-block-scan-limit", "opt-disable",
                  "opt-enable", "print-after", "print-before"] in
    defm !subst("-", "_", name) : Valued<AsInDxc, name>;
  foreach name = [
      "fvk-b-shift", "fvk-s-shift", "fvk-t-shift", "fvk-u-shift",
      "fvk-bind-counter-heap", "fvk-bind-globals", "fvk-bind-resource-heap",
      "fvk-bind-sampler-heap", "opt-select"] in
    def : MultiArg<AsInDxc, name, 2>;
  foreach name = ["fvk-bind-register", "vkbr"] in
    def : MultiArg<AsInDxc, name, 4>;
}

// 2. They would change the result. dxl takes them, since scripts give the same
// flags to the compile and to the link, so they are a warning.
def ForCompiling : OptionGroup<"for compiling">;
let Group = ForCompiling in {
  def enable_16bit_types : Flag<AsInDxc, "enable-16bit-types">;
  defm denorm : Glued<AsInDxc, "denorm">;
  foreach name = [
      "disable-payload-qualifiers", "enable-payload-qualifiers",
      "flegacy-resource-reservation", "fno-finite-math-only", "Gis",
      "ignore-opt-semdefs", "no-legacy-cbuf-layout", "not_use_legacy_cbuf_load",
      "pack-optimized", "pack_optimized", "pack-prefix-stable",
      "pack_prefix_stable", "Qpdb_in_private", "Zpc", "Zpr"] in
    def : Flag<AsInDxc, name>;
  foreach name = ["force-rootsig-ver", "force_rootsig_ver",
                  "import-binding-table"] in
    def : JoinedOrSeparate<AsInDxc, name>;
  foreach name = [
      "auto-binding-space", "binding-table-define", "default-linkage",
      "encoding", "ignore-semdef", "override-semdef", "precise-output",
      "rootsig-define"] in
    defm !subst("-", "_", name) : Valued<AsInDxc, name>;
}

// 3. They ask for another job than a link, so they are an error.
def OtherJob : OptionGroup<"other job">;
let Group = OtherJob in {
  foreach name = [
      "ast-dump", "ast-dump-implicit", "dumpbin", "external", "external-fn",
      "extractrootsignature", "fcgl", "help-hidden", "M", "MD", "metal", "Odump",
      "P", "Po", "recompile", "skip-serialization", "spirv", "verify"] in
    def : Flag<AsInDxc, name>;
  foreach name = ["Fi", "getprivate", "setprivate", "setrootsignature",
                  "verifyrootsignature"] in
    def : JoinedOrSeparate<["-"], name>;
}
