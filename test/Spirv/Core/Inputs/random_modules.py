"""Runs a pass on seeded random modules: random_modules.py kill|copy SPIRV_VAL SPIRV_OPT."""

import random
import re
import subprocess
import sys

KILLS = ("OpKill", "OpTerminateInvocation")
HEADER = """OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint Fragment %1 "main" {}
OpExecutionMode %1 OriginUpperLeft
"""


def run(*command, data):
    return subprocess.run(command, input=data, stdout=subprocess.PIPE, check=True).stdout


class Text:
    """Assembly with numeric ids, which dxspv keeps. %1 is the entry point."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.lines = []
        self.last = 1

    def new(self):
        self.last += 1
        return f"%{self.last}"

    def put(self, *words):
        self.lines.append(" ".join(words))

    def define(self, *words):
        result = self.new()
        self.put(result, "=", *words)
        return result


class Kills(Text):
    """Nested loops, selections and calls; it knows what the continue constructs reach."""

    flag = "--wrap-opkill"

    def __init__(self, seed):
        super().__init__(seed)
        self.void = self.define("OpTypeVoid")
        self.bool = self.define("OpTypeBool")
        pointer = self.define("OpTypePointer Input", self.bool)
        self.input = self.define("OpVariable", pointer, "Input")
        signatures = {t: self.define("OpTypeFunction", t) for t in (self.void, self.bool)}
        self.types = {"%1": self.void}
        self.types.update((self.new(), self.random.choice(list(signatures))) for _ in range(3))
        self.calls = {name: set() for name in self.types}
        self.kills = dict.fromkeys(self.types, 0)
        self.reached = set()
        for name, result in self.types.items():
            self.name = name
            self.put(name, "= OpFunction", result, "None", signatures[result])
            self.define("OpLabel")
            self.statements(3, False)
            self.put("OpReturn" if result == self.void else "OpReturnValue " + self.condition())
            self.put("OpFunctionEnd")
        for name in self.types:
            if name in self.reached:
                self.reached |= self.calls[name]
        decoration = f"OpDecorate {self.input} BuiltIn FrontFacing\n"
        self.text = HEADER.format(self.input) + decoration + "\n".join(self.lines)

    def condition(self):
        return self.define("OpLoad", self.bool, self.input)

    def statements(self, depth, in_continue):
        for _ in range(self.random.randint(1, 2)):
            kinds = [self.call, self.loop, self.selection] if depth else [self.call]
            self.random.choice(kinds)(depth - 1, in_continue)

    def call(self, _, in_continue):
        later = list(self.types)[list(self.types).index(self.name) + 1:]
        callee = self.random.choice(later) if later else None
        # Few calls, or inlining takes minutes; most of them where they matter.
        if callee and callee not in self.calls[self.name] and (in_continue or callee == later[-1]):
            self.define("OpFunctionCall", self.types[callee], callee)
            self.calls[self.name].add(callee)
            if in_continue:
                self.reached.add(callee)

    def selection(self, depth, in_continue):
        condition, then, merge = self.condition(), self.new(), self.new()
        self.put("OpSelectionMerge", merge, "None OpBranchConditional", condition, then, merge)
        self.put(then, "= OpLabel")
        self.statements(depth, in_continue)
        kills = not in_continue and self.random.random() < 0.7
        self.kills[self.name] += kills
        self.put(self.random.choice(KILLS) if kills else "OpBranch " + merge)
        self.put(merge, "= OpLabel")

    def loop(self, depth, in_continue):
        header, body, latch, merge = (self.new() for _ in range(4))
        self.put("OpBranch", header, header, "= OpLabel")
        condition = self.condition()
        self.put("OpLoopMerge", merge, latch, "None OpBranchConditional", condition, body, merge)
        self.put(body, "= OpLabel")
        self.statements(depth, in_continue)
        self.put("OpBranch", latch, latch, "= OpLabel")
        self.statements(depth, True)
        self.put("OpBranch", header, merge, "= OpLabel")

    def check(self, output):
        """Returns how much the pass had to do."""
        bodies = dict(re.findall(r"(%\d+) = OpFunction (.*?)OpFunctionEnd", output, re.S))
        for name, count in self.kills.items():
            left = sum(map(bodies[name].count, KILLS))
            assert left == (0 if name in self.reached else count), name
        assert len(bodies) <= len(self.kills) + len(KILLS)
        return sum(self.kills[name] for name in self.reached)


class Copies(Text):
    """Values of nested types, each type in three spellings, copied between the spellings."""

    flag = "--fold-copy-logical"

    def __init__(self, seed):
        super().__init__(seed)
        void, uint = self.define("OpTypeVoid"), self.define("OpTypeInt 32 0")
        signature, two = self.define("OpTypeFunction", void), self.define("OpConstant", uint, "2")
        self.spellings = {uint: [uint]}
        self.members = {}
        for _ in range(4):
            shapes = self.random.choices(list(self.spellings), k=self.random.randint(1, 3))
            is_array = self.random.random() < 0.4
            group = []
            for _ in range(3):
                members = [self.random.choice(self.spellings[shape]) for shape in shapes]
                words = ["OpTypeArray", members[0], two] if is_array else ["OpTypeStruct", *members]
                group.append(self.define(*words))
                self.members[group[-1]] = members[:1] * 2 if is_array else members
                self.spellings[group[-1]] = group
        self.variables = {
            t: self.define("OpVariable", self.define("OpTypePointer Private", t), "Private")
            for t in self.spellings
        }
        self.values = {t: [self.constant(t)] for t in self.spellings}
        self.put("%1 = OpFunction", void, "None", signature)
        self.define("OpLabel")
        for _ in range(8):
            type_ = self.random.choice(list(self.members))
            self.put("OpStore", self.variables[type_], self.copy(type_))
            if self.random.random() < 0.3:
                label = self.new()
                self.put("OpBranch", label, label, "= OpLabel")
        self.put("OpReturn\nOpFunctionEnd")
        self.text = HEADER.format(" ".join(self.variables.values())) + "\n".join(self.lines)

    def constant(self, type_):
        if type_ not in self.members:
            return self.define("OpSpecConstant", type_, str(self.last))
        if self.random.random() < 0.2:
            return self.define(self.random.choice(["OpConstantNull", "OpUndef"]), type_)
        members = [self.constant(member) for member in self.members[type_]]
        return self.define("OpSpecConstantComposite", type_, *members)

    def copy(self, type_):
        other = self.random.choice([t for t in self.spellings[type_] if t != type_])
        return self.define("OpCopyLogical", type_, self.value(other))

    def value(self, type_):
        choice = self.random.randrange(8 if type_ in self.members else 3)
        if choice < 2:
            return self.random.choice(self.values[type_])
        if choice == 2:
            result = self.define("OpLoad", type_, self.variables[type_])
        elif choice == 3:
            result = self.copy(type_)
        elif choice == 4:
            result = self.define("OpCopyObject", type_, self.value(type_))
        else:
            members = [self.value(member) for member in self.members[type_]]
            result = self.define("OpCompositeConstruct", type_, *members)
        self.values[type_].append(result)
        return result

    @staticmethod
    def stored(text):
        """What each store writes, as a tree, and what the remaining copies copy."""
        values, stores, copied = {}, [], []
        for words in map(str.split, text.splitlines()):
            if words[:1] == ["OpStore"]:
                stores.append(values[words[2]])
            elif words[1:2] == ["="]:
                result, _, opcode, *operands = words
                if opcode.startswith("OpCopy"):
                    values[result] = values[operands[1]]
                    copied += [values[result]] * (opcode == "OpCopyLogical")
                elif "Composite" in opcode:
                    values[result] = [values[member] for member in operands[1:]]
                else:
                    values[result] = opcode if opcode in ("OpConstantNull", "OpUndef") else result
        return stores, copied

    def check(self, output):
        (before, old_copies), (after, copies) = self.stored(self.text), self.stored(output)
        assert before == after
        assert all(isinstance(value, str) and value.startswith("%") for value in copies)
        return sum(isinstance(value, list) for value in old_copies)


def main():
    kind, validator, optimizer = sys.argv[1:]
    work = 0
    for seed in range(40):
        print("seed", seed, flush=True)
        module = {"kill": Kills, "copy": Copies}[kind](seed)
        original = run("dxspv", "opt", "-", "--validate", "-o", "-", data=module.text.encode())
        once = run("dxspv", "opt", "-", module.flag, "-o", "-", data=original)
        run(validator, "-", data=once)
        assert run("dxspv", "opt", "-", module.flag, "-o", "-", data=once) == once
        work += module.check(run("dxspv", "opt", "-", "-S", "--raw-id", data=once).decode())
        if kind == "kill":
            passes = "-O" if seed % 2 else "--legalize-hlsl"
            run(validator, "-", data=run(optimizer, passes, "-", "-o", "-", data=once))
    assert work > 30


main()
