"""Compiles the samples in one process, with and without the plugin."""

import ctypes
import dataclasses
import itertools
import os
import statistics
import time
import uuid
from pathlib import Path
from typing import Any, Iterator
from unittest import mock

from benchmarks.measuring import Race, Result, Usage
from programs import ROOT, dxc_program, our_program

SAMPLES = ROOT / "test/Inputs/compile"
COMPILER_CLASS = uuid.UUID("73e22d93-e6ce-47f3-b5bf-f0664f39c1b0").bytes_le
COMPILER3 = uuid.UUID("228b4687-5a6a-4730-900c-9702b2203f54").bytes_le
RESULT = uuid.UUID("58346cda-dde7-4497-9461-6f87af5e0659").bytes_le
RELEASE, FIRST_OWN_METHOD = 2, 3


class Buffer(ctypes.Structure):
    _fields_ = [("bytes", ctypes.c_char_p), ("size", ctypes.c_size_t), ("page", ctypes.c_uint32)]


def call(instance: ctypes.c_void_p, slot: int, *arguments: Any) -> None:
    table = ctypes.cast(instance, ctypes.POINTER(ctypes.POINTER(ctypes.c_void_p))).contents
    ctypes.CFUNCTYPE(ctypes.c_int32)(table[slot])(instance, *arguments)


def time_compile(library: ctypes.CDLL, source: bytes, words: list[str]) -> float:
    start = time.process_time()
    compiler, result, status = ctypes.c_void_p(), ctypes.c_void_p(), ctypes.c_int32(-1)
    library.DxcCreateInstance(COMPILER_CLASS, COMPILER3, ctypes.byref(compiler))
    text = Buffer(source, len(source), 65001)
    arguments = (ctypes.c_wchar_p * len(words))(*words)
    call(compiler, FIRST_OWN_METHOD, ctypes.byref(text), arguments, len(words), None, RESULT,
         ctypes.byref(result))
    call(result, FIRST_OWN_METHOD, ctypes.byref(status))
    call(result, RELEASE)
    call(compiler, RELEASE)
    if status.value != 0:
        raise SystemExit(f"error: compiling with {words} failed")
    return time.process_time() - start


def read_jobs() -> list[tuple[bytes, list[str]]]:
    jobs = []
    for row in (SAMPLES / "cases.tsv").read_text().splitlines()[1:]:
        name, profile, entry, flags, _ = row.split("\t")
        words = ["-T", profile] + (["-E", entry] if entry != "-" else [])
        words += flags.split() if flags != "-" else []
        jobs.append(((SAMPLES / f"{name}.hlsl").read_bytes(), words))
    return jobs


def time_each(jobs: list[tuple[bytes, list[str]]]) -> list[list[float]]:
    """The seconds of each job, without the plugin and with it."""
    real = dxc_program("../lib/libdxcompiler.so")
    plugin = our_program("../lib/libdxcpasses.so")
    os.environ["DXC_LIBRARY"] = str(real)

    libraries = [ctypes.CDLL(str(path)) for path in (real, plugin)]
    pairs = []
    for source, words in jobs:
        rounds = [[time_compile(each, source, words) for each in libraries] for _ in range(5)]
        pairs.append([min(times) for times in zip(*rounds)])
    return pairs


def race(title: str, pairs: list[list[float]]) -> Race:
    """By geometric means, as the noise of the slowest compile exceeds all that the plugin adds."""
    plain, wrapped = (statistics.geometric_mean(times) for times in zip(*pairs))
    return Race(title, "dxc alone", Usage(wrapped), Usage(plain), goal=round(1 / 1.05, 2))


def run(work: Path) -> Iterator[Result]:
    jobs = read_jobs()
    pairs = time_each(jobs)
    yield race("The plugin on the samples", pairs)
    newest = [words[1].endswith("_6_10") for _, words in jobs]
    yield race("The plugin on those for 6.10", list(itertools.compress(pairs, newest)))
    with mock.patch.dict(os.environ, DXC_PASSES=""):
        reading = time_each(list(itertools.compress(jobs, newest)))
    yield dataclasses.replace(race("The same with no passes", reading), goal=None)
