"""Prints a library of random loops, branches and calls.

Its main counts the results that differ from those worked out here.
"""

import itertools
import operator
import random
import sys

chance = random.Random(int(sys.argv[1]))
names = (f"%n{number}" for number in itertools.count())
OPERATIONS = {"add": operator.add, "mul": operator.mul, "xor": operator.xor, "sub": operator.sub}
VARIABLES = ["%x", "%y", "%z"]
functions = []


class Jump(Exception):
    pass


def emit(text):
    name = next(names)
    print(name, "=", text)
    return name


def start(label):
    print(f"{label[1:]}:")


# Each of these prints its code, and returns a function that does the same.
def operand(counters):
    if chance.random() < 0.3:
        number = chance.randrange(8)
        return number, lambda state: number
    variable = chance.choice(VARIABLES + counters * 2)
    return emit(f"load i32, i32* {variable}"), lambda state: state[variable]


def assignment(counters):
    (left, get_left), (right, get_right) = operand(counters), operand(counters)
    if functions and len(counters) < 2 and chance.random() < 0.2:
        callee = chance.randrange(min(len(functions), 12))
        result, compute = emit(f"call i32 @f{callee}(i32 {left}, i32 {right})"), functions[callee]
    else:
        name, compute = chance.choice(list(OPERATIONS.items()))
        result = emit(f"{name} i32 {left}, {right}")
    target = chance.choice(VARIABLES)
    print(f"store i32 {result}, i32* {target}")
    return lambda state: state.update({target: compute(get_left(state), get_right(state)) % 2**32})


def branch(counters, exits, depth):
    value, get = operand(counters)
    then, after, mask = next(names), next(names), chance.choice([1, 3, 6])
    test = emit(f"icmp eq i32 {emit(f'and i32 {value}, {mask}')}, 0")
    print(f"br i1 {test}, label {then}, label {after}")
    start(then)
    body, target = block(counters, exits, depth + 1), chance.choice([after, *exits])
    print(f"br label {target}")
    start(after)

    def run(state):
        if get(state) & mask == 0:
            body(state)
            if target != after:
                raise Jump(target)
    return run


def loop(counters, exits, depth):
    counter, trips, tests_first = f"%i{len(counters)}", chance.randint(1, 4), chance.random() < 0.5
    head, inside, latch, after = itertools.islice(names, 4)
    hint = chance.choice(["", ", !llvm.loop !4"])

    def test(stay, attachment):
        more = emit(f"icmp ult i32 {emit(f'load i32, i32* {counter}')}, {trips}")
        print(f"br i1 {more}, label {stay}, label {after}{attachment}")

    print(f"store i32 0, i32* {counter} br label {head}")
    start(head)
    test(inside, "") if tests_first else print(f"br label {inside}")
    start(inside)
    body = block([*counters, counter], [*exits, latch, after], depth + 1)
    print(f"br label {latch}")
    start(latch)
    print(f"store i32 {emit('add i32 1, ' + emit(f'load i32, i32* {counter}'))}, i32* {counter}")
    print(f"br label {head}{hint}") if tests_first else test(head, hint)
    start(after)

    def run(state):
        for state[counter] in range(trips):
            try:
                body(state)
            except Jump as jump:
                if jump.args[0] == after:
                    break
                if jump.args[0] != latch:
                    raise
    return run


def block(counters, exits, depth):
    steps = [assignment(counters) if depth > 2 or chance.random() < 0.4
             else chance.choice([branch, loop])(counters, exits, depth)
             for _ in range(chance.randint(1, 3))]
    return lambda state: [step(state) for step in steps]


def function(number):
    print(f"define i32 @f{number}(i32 %a, i32 %b) {{")
    for variable in *VARIABLES, "%i0", "%i1", "%i2":
        print(variable, "= alloca i32")
    print("store i32 %a, i32* %x store i32 %b, i32* %y store i32 1, i32* %z")
    body = block([], ["%end"], 0)
    print("br label %end end:")
    x, y, z = (emit(f"load i32, i32* {variable}") for variable in VARIABLES)
    print("ret i32", emit(f"add i32 {x}, {emit(f'xor i32 {y}, {z}')}"), "}")

    def run(a, b):
        state = {"%x": a, "%y": b, "%z": 1}
        try:
            body(state)
        except Jump:
            pass
        return (state["%x"] + (state["%y"] ^ state["%z"])) % 2**32
    return run


print('target triple = "dxil-ms-dx"')
for number in range(40):
    functions.append(function(number))

# The count of arguments is 1, which the optimiser cannot know.
print("define i32 @main(i32 %one) {")
wrong = 0
for (number, run), _ in itertools.product(enumerate(functions), range(3)):
    a, b = chance.randrange(16), chance.randrange(16)
    result = emit(f"call i32 @f{number}(i32 {emit(f'mul i32 %one, {a}')}, i32 {b})")
    differs = emit(f"icmp ne i32 {result}, {run(a, b)}")
    wrong = emit(f"add i32 {wrong}, {emit(f'zext i1 {differs} to i32')}")
print(f"""ret i32 {wrong} }}
!dx.version = !{{!0}}
!dx.valver = !{{!0}}
!dx.shaderModel = !{{!1}}
!dx.entryPoints = !{{!2}}
!0 = !{{i32 1, i32 8}}
!1 = !{{!"lib", i32 6, i32 8}}
!2 = !{{null, !"", null, null, null}}
!3 = !{{!"llvm.loop.unroll.full"}}
!4 = distinct !{{!4, !3}}""")
