"""Runs a command that writes to the pipe named "pipe", and kills it while it does."""

import fcntl
import os
import select
import signal
import subprocess
import sys

os.mkfifo("pipe")
pipe = os.open("pipe", os.O_RDONLY | os.O_NONBLOCK)
fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, 4096)
process = subprocess.Popen(sys.argv[1:])
assert select.select([pipe], [], [], 60)[0]
process.kill()
assert process.wait() == -signal.SIGKILL
os.unlink("pipe")
