"""control_flow.py COUNT: random reducible graphs, against a model of a wave.

Each block mixes the ballot of the lanes that run it into their state, so the result
shows which lanes ran which blocks together. In the model they do so as early as they can:
in each iteration of a loop a block runs once, and lanes that leave wait for the rest.
"""

import random
import sys
import tempfile
from pathlib import Path

from harness import expect, run, unpack

LANES = 8
FUEL = 5  # How often a lane may go back.


class Graph:
    """Blocks in a line. A loop is a range of them, entered only at its first."""

    def __init__(self, rng, size):
        self.size, self.ends = size, {}
        self.nest(rng, 1, size - 1)
        self.targets = [self.branch(rng, block) for block in range(size)]

    def nest(self, rng, first, end):
        while first < end:
            last = rng.randrange(first, end)
            if rng.random() < 0.4:
                self.ends[first] = last
                self.nest(rng, first + 1, last)
            first = last + 1

    def around(self, block):
        return [first for first, last in self.ends.items() if first <= block <= last]

    def branch(self, rng, block):
        """The next block comes first, so that every block of a range is in its loop."""
        if block == self.size - 1:
            return []
        loops = self.around(block)
        ahead = [to for to in range(block + 1, self.size)
                 if set(self.around(to)) <= {to, *loops}]
        others = [rng.choice(loops + ahead[:3] + [rng.choice(ahead)])
                  for _ in range(rng.choice([0, 1, 1, 1, 3]))]
        return [block + 1, *others, *(first for first in loops if self.ends[first] == block)]

    def model(self):
        state, fuel, where = list(range(LANES)), [FUEL] * LANES, [0] * LANES

        def step(block):
            lanes = [lane for lane in range(LANES) if where[lane] == block]
            for lane in lanes:
                mixed = (state[lane] ^ sum(1 << other for other in lanes)) * 747796405 + block
                state[lane], targets = mixed % 2**32, self.targets[block]
                choice = (state[lane] >> 16) % len(targets) if targets and fuel[lane] else 0
                where[lane] = targets[choice] if targets else None
                fuel[lane] -= bool(targets) and where[lane] <= block

        def walk(block, last):
            while block <= last:
                end = self.ends.get(block, block)
                while block in where:
                    step(block)
                    walk(block + 1, end)
                block = end + 1

        walk(0, self.size - 1)
        return state

    def block(self, b):
        edges = [p for p in range(self.size) for to in self.targets[p] if to == b]
        states = [f"[%state{p}, %b{p}]" for p in edges]
        fuels = [f"[%{'less' if p >= b else 'fuel'}{p}, %b{p}]" for p in edges]
        # A block with one way in uses values from afar, perhaps from inside a loop.
        state, fuel = (f"%state{b - 1}", f"%fuel{b - 1}") if b else ("%lane", FUEL)
        lines = [f"b{b}:"]
        if len(edges) > 1:
            state, fuel = f"%in{b}", f"%tank{b}"
            lines += [f"{state} = phi i32 {', '.join(states)}",
                      f"{fuel} = phi i32 {', '.join(fuels)}"]
        lines += [
            f"%fuel{b} = add i32 {fuel}, 0",
            f"%less{b} = add i32 {fuel}, -1",
            f"%ballot{b} = call %dx.types.fouri32 @dx.op.waveActiveBallot(i32 116, i1 true)",
            f"%lanes{b} = extractvalue %dx.types.fouri32 %ballot{b}, 0",
            f"%x{b} = xor i32 {state}, %lanes{b}",
            f"%y{b} = mul i32 %x{b}, 747796405",
            f"%state{b} = add i32 %y{b}, {b}"]
        if not self.targets[b]:
            return lines + [STORE.format(f"%state{b}"), "ret void"]
        first, *others = self.targets[b]
        lines += [
            f"%high{b} = lshr i32 %state{b}, 16",
            f"%pick{b} = urem i32 %high{b}, {len(others) + 1}",
            f"%dry{b} = icmp eq i32 {fuel}, 0",
            f"%choice{b} = select i1 %dry{b}, i32 0, i32 %pick{b}"]
        if len(others) == 1:
            return lines + [f"%on{b} = icmp eq i32 %choice{b}, 0",
                            f"br i1 %on{b}, label %b{first}, label %b{others[0]}"]
        cases = " ".join(f"i32 {i + 1}, label %b{to}" for i, to in enumerate(others))
        return lines + [f"switch i32 %choice{b}, label %b{first} [{cases}]"]


STORE = ("call void @dx.op.bufferStore.i32(i32 69, %dx.types.Handle %out, i32 %offset, i32 undef, "
         "i32 {}, i32 undef, i32 undef, i32 undef, i8 1)")


def check(graph, what):
    body = "\n".join(line for block in range(graph.size) for line in graph.block(block))
    frame = Path(__file__).with_name("control_flow.ll").read_text()
    with tempfile.NamedTemporaryFile("w", suffix=".ll") as shader:
        shader.write(frame.replace("; BLOCKS", body))
        shader.flush()
        expect(what, unpack("I", run(shader.name, {"u0": 4 * LANES})["u0"]), graph.model())


for seed in range(int(sys.argv[1])):
    generator = random.Random(seed)
    check(Graph(generator, generator.randint(4, 30)), f"seed {seed}")

# Each block may leave for the end, which would nest once for each.
chain = Graph(random.Random(0), 120)
chain.ends = {}
chain.targets = [[b + 1] * 60 + [119] for b in range(119)] + [[]]
check(chain, "chain")
