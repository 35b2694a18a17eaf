"""on_cpu.py HOST.ll < KERNEL.ll

Runs a kernel on the CPU. HOST.ll has the function "host", which calls it, and defines whatever
the kernel only declares.
"""

import re
import subprocess
import sys
from pathlib import Path

host = Path(sys.argv[1]).read_text()
kernel = re.sub(r"(?m)^target .*|\b(spir_func|spir_kernel|thread_local) ", "", sys.stdin.read())
for name in re.findall(r"(?m)^(?:define .*?)?(@[\w.]+)[( ]", host):
    kernel = re.sub(rf"(?m)^(declare .*{name}\(|{name} = external).*", "", kernel)
# A matrix stands for the number that it is filled with.
text = re.sub(r'target\("spirv.CooperativeMatrixKHR"[^)]*\)', "float", kernel) + host
text += r"""
@format = private constant [4 x i8] c"%d \00"
declare i32 @printf(ptr, ...)
define void @print(i32 %number) {
  call i32 (ptr, ...) @printf(ptr @format, i32 %number)
  ret void
}
define i32 @start() {
  call void @host()
  ret i32 0
}
"""
sys.exit(subprocess.run(["lli", "-O0", "--entry-function=start"], input=text, text=True).returncode)
