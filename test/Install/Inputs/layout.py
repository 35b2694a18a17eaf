"""Checks the static programs of a folder against what tools/layout/Entry.cpp assumes."""

import os
import re
import subprocess
import sys
from pathlib import Path

HUGE_PAGE = 2 << 20


def output(*command):
    return subprocess.check_output(command, text=True)


def read_constructors(program):
    output("llvm-objcopy", "-O", "binary", "--only-section=.init_array", program, "constructors")
    return memoryview(Path("constructors").read_bytes()).cast("Q")


def find_advised(program, *words):
    """The addresses that are to have huge pages, once the program reads its input."""
    os.mkfifo("input")
    with subprocess.Popen([program, *words, "input"], stdout=subprocess.DEVNULL,
                          stderr=subprocess.DEVNULL) as process, open("input", "wb"):
        maps = Path(f"/proc/{process.pid}/smaps").read_text()
        process.kill()
    os.remove("input")
    return [range(int(start, 16), int(end, 16)) for start, end, flags in
            re.findall(r"^(\w+)-(\w+) .*?^VmFlags:(.*?)$", maps, re.M | re.S) if " hg" in flags]


def check(program, symbols):
    headers = output("llvm-readelf", "-l", program)
    assert int(re.search(r"Entry point (\w+)", headers)[1], 16) == symbols["enterProgram"]
    segments = [[int(field, 16) for field in fields] for fields in
                re.findall(r"LOAD +(\w+) (\w+) \w+ \w+ (\w+) R [ E] ", headers)]
    assert all(offset % HUGE_PAGE == address % HUGE_PAGE == 0 for offset, address, _ in segments)
    (_, first, size), (_, linkers, _), (_, bolts, _) = segments

    # The kernel reads the headers, in small pages, before the program can ask.
    assert size % HUGE_PAGE == 0 and size > HUGE_PAGE, headers
    assert symbols["_nl_C_name"] in range(first + size - HUGE_PAGE, first + size)
    for name in "_start", "__libc_start_main", "__cxa_guard_acquire":
        assert symbols[name] in range(linkers, linkers + HUGE_PAGE), name
    assert symbols["enterProgram"] in range(linkers + HUGE_PAGE, bolts)
    assert symbols["__wrap_malloc"] in range(bolts, bolts + HUGE_PAGE)


for name in "dxlink", "dxopt", "dxval":
    program = Path(sys.argv[1], name)
    symbols = {symbol: int(address, 16) for address, symbol in
               re.findall(r"^(\w+) \w (\S+)$", output("llvm-nm", program), re.M)}
    assert 0 < symbols["BusyVariablesEnd"] - symbols["BusyVariablesStart"] < 128 << 10
    constructors = read_constructors(program)
    assert symbols["_GLOBAL__sub_I_Verifier.cpp"] in constructors
    assert symbols.get("_GLOBAL__sub_I_TargetLibraryInfo.cpp") not in constructors
    check(program, symbols)
    if Path("/sys/kernel/mm/transparent_hugepage").exists():
        advised = find_advised(program, *["-T", "lib_6_6"] * (name == "dxlink"))
        for symbol in "_nl_C_name", "_start", "__wrap_malloc":
            assert any(symbols[symbol] in each for each in advised), symbol
        assert not any(symbols["enterProgram"] in each for each in advised)
    for strip in "strip", "llvm-strip":
        subprocess.run([strip, program, "-o", "stripped"], check=True)
        check("stripped", symbols)
