"""Gives each attachment that LLVM's parser or verifier looks into a node of the wrong shape."""

import subprocess

KINDS = ["tbaa", "prof", "range", "alias.scope", "noalias", "noalias.addrspace", "annotation",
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
        run = subprocess.run(["dxopt", "-", "-S"], input=text, text=True, capture_output=True)
        assert run.returncode == 1 and f"!{kind}" in run.stderr, (kind, node, run.stderr)
