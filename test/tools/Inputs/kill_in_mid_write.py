"""Runs a command that writes to the pipe named "pipe", and kills it while it does.

A first argument such as -TERM chooses another signal than SIGKILL.
"""

import fcntl
import os
import select
import signal
import subprocess
import sys

command = sys.argv[1:]
chosen = signal.Signals["SIG" + command.pop(0)[1:]] if command[0][0] == "-" else signal.SIGKILL
# A shell's background job ignores SIGINT, and so would the command.
signal.signal(signal.SIGINT, signal.SIG_DFL)

os.mkfifo("pipe")
pipe = os.open("pipe", os.O_RDONLY | os.O_NONBLOCK)
fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, 4096)
process = subprocess.Popen(command)
assert select.select([pipe], [], [], 60)[0]
process.send_signal(chosen)
assert process.wait() == -chosen
os.unlink("pipe")
