import os
import shlex
import sys

import lit.formats

config = globals()["config"]

config.name = "DxilPasses"
config.test_format = lit.formats.ShTest()
config.suffixes = [".ll", ".test", ".hlsl", ".spvasm", ".cl"]
config.excludes = ["Inputs", "fuzz", "unit"]
config.test_source_root = os.path.dirname(__file__)
config.test_exec_root = os.path.join(config.build_dir, "test")

config.environment["PATH"] = os.pathsep.join(
    [
        os.path.join(config.build_dir, "bin"),
        os.path.join(config.build_dir, "test", "bin"),
        config.llvm_tools_dir,
        os.environ["PATH"],
    ]
)


def substitute(name, *path):
    config.substitutions.append((name, shlex.quote(os.path.join(*path))))


substitute("%{inputs}", config.test_source_root, "Inputs")
substitute("%{utils}", config.test_source_root, os.pardir, "utils")
substitute("%{docs}", config.test_source_root, os.pardir, "docs")
substitute("%{lib}", config.build_dir, "lib")
substitute("%{python}", sys.executable)
config.substitutions.insert(0, ("%{page}", "%{python} %S/Inputs/run_page.py %t %{lib}/.."))

# lit pastes its paths bare, so in a checkout with a space `rm -rf %t` would name another folder.
config.substitutions += [(name, f'"{name}"') for name in ("%s", "%S", "%t")]

if "-fsanitize" in config.compile_flags:
    config.available_features.add("sanitizers")
    # Once the Vulkan driver is unloaded, what its globals point to looks leaked.
    config.environment["VK_LOADER_DISABLE_DYNAMIC_LIBRARY_UNLOADING"] = "1"
    suppressions = os.path.join(config.test_source_root, "leaks.supp")
    config.environment["LSAN_OPTIONS"] = f"suppressions='{suppressions}':print_suppressions=0"

if config.lays_out_code:
    config.available_features.add("code-layout")
    substitute("%{llvm-lib}", config.llvm_library_dir)

# DXC has a dxopt too, so its programs stay off the path: %{dxc}, %{dxv}, ...
dxc_bin = os.environ.get("DXC_BIN")
if dxc_bin:
    config.available_features.add("dxc")
    config.environment["DXC_BIN"] = dxc_bin
    for program in ("dxc", "dxv", "dxl", "dxa"):
        substitute("%{" + program + "}", dxc_bin, program)
    substitute("%{dxcompiler}", dxc_bin, os.pardir, "lib", "libdxcompiler.so")

# The system may have an older SPIRV-Tools on the path: %{spirv-val}, ...
if config.spirv_prefix:
    config.available_features.add("spirv")
    for program in ("spirv-as", "spirv-dis", "spirv-opt", "spirv-val"):
        substitute("%{" + program + "}", config.spirv_prefix, "bin", program)
