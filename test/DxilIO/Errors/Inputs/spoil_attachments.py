"""Gives each attachment and list that LLVM's parser or verifier looks into a wrong node."""

import subprocess


def expect_refusal(text, culprit):
    run = subprocess.run(["dxopt", "-", "-S"], input=text, text=True, capture_output=True)
    assert run.returncode == 1 and culprit in run.stderr, (text, run.stderr)


def expect_drop(text, attachment):
    run = subprocess.run(["dxopt", "-", "-S"], input=text, text=True, capture_output=True)
    assert run.returncode == 0 and attachment not in run.stdout, (text, run.stdout, run.stderr)


# DXC's validator takes any node for these hints.
HINTS = ["alias.scope", "noalias"]
KINDS = [*HINTS, "tbaa", "prof", "range", "noalias.addrspace", "annotation",
         "llvm.access.group", "mmra", "memprof", "callee_type", "alloc_token"]
NODES = ["!{null}", "!{null, null, null}", '!{!{!"a", null}, !{!"a", null}, i64 0}']
for kind, node in [(kind, node) for kind in KINDS for node in NODES] + [("memprof", "!{i32 0}")]:
    for use in "!0", node:
        text = f"""declare i32 @g()
            define i32 @f() {{
              %x = call i32 @g(), !{kind} {use}
              ret i32 %x
            }}
            !0 = {node}"""
        expect = expect_drop if kind in HINTS else expect_refusal
        expect(text, f"!{kind}")

LISTS = ["llvm.module.flags", "llvm.errno.tbaa", "llvm.ident", "llvm.dbg.cu", "nvvm.annotations"]
for name in LISTS:
    for node in NODES:
        expect_refusal(f"!{name} = !{{!0}}\n!0 = {node}", f"!{name}")
for flag, culprit in [('!"Dwarf Version", !"four"', "!llvm.module.flags"),
                      ('!"Objective-C Garbage Collection", null', "DXIL has no")]:
    expect_refusal(f"!llvm.module.flags = !{{!0}}\n!0 = !{{i32 1, {flag}}}", culprit)
