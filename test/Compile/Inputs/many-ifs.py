"""Prints a kernel of 700 ifs in several shapes, and FileCheck lines for its 64 threads."""

import random

WORDS = "memref<128xi32>"
TESTS = {"eq": int.__eq__, "ne": int.__ne__, "sge": int.__ge__, "slt": int.__lt__}
rng = random.Random(1)
carried, added = [0] * 64, [0] * 64


def add(name, value):
    return f"%{name} = memref.atomic_rmw addi {value}, %m[%t] : (i32, {WORDS}) -> i32"


print(f"gpu.module @m {{ gpu.func @k(%m: {WORDS}) kernel {{")
print("%t = gpu.thread_id x  %id = arith.index_cast %t : index to i32")
print("%c0 = arith.constant 0 : i32  %mask = arith.constant 63 : i32")
for i in range(700):
    test, bound, has_else = rng.choice(list(TESTS)), rng.randrange(64), rng.random() < 0.2
    print(f"%s{i} = arith.addi %id, %c{i} : i32  %v{i} = arith.andi %s{i}, %mask : i32")
    print(f"%k{i} = arith.constant {bound} : i32  %p{i} = arith.cmpi {test}, %v{i}, %k{i} : i32")
    print(f"%c{i + 1} = scf.if %p{i} -> i32 {{ {add('old', f'%k{i}')}")
    print(f"  %next = arith.xori %c{i}, %old : i32  scf.yield %next : i32")
    print(f"}} else {{ {add('old', '%id') if has_else else ''}  scf.yield %c{i} : i32 }}")
    for thread in range(64):
        if TESTS[test]((thread + carried[thread]) % 64, bound):
            carried[thread] ^= added[thread]
            added[thread] += bound
        elif has_else:
            added[thread] += thread
print("%half = arith.constant 64 : index  %at = arith.addi %t, %half : index")
print(f"memref.store %c700, %m[%at] : {WORDS}  gpu.return }} }}")
print("// CHECK:", *added, *carried)
