"""Operations whose results are defined to the bit, each guarded against undefined inputs."""

from harness import FLOATS, INTEGERS, element, float_bits, width, with_element

INTEGER_BINARY = "addi subi muli andi ori xori minsi minui maxsi maxui".split()
DIVISIONS = "divsi divui remsi remui floordivsi ceildivui".split()
SHIFTS = "shli shrsi shrui".split()
INTEGER_UNARY = "absi ctlz cttz ctpop".split()
INTEGER_PREDICATES = "eq ne slt sle sgt sge ult ule ugt uge".split()
FLOAT_BINARY = "addf subf mulf divf minimumf maximumf".split()
FLOAT_UNARY = "sqrt absf floor ceil trunc round roundeven".split()
FLOAT_PREDICATES = "oeq one olt ole ogt oge ord uno ueq une ult ule ugt uge".split()


def binary(case, name, a, b, kind):
    if name in SHIFTS:
        b = case.op(f"arith.andi {b}, {case.constant(width(kind) - 1, kind)} : {kind}")
    if name in DIVISIONS:

        def equals(value, number):
            return case.op(f"arith.cmpi eq, {value}, {case.constant(number, kind)} : {kind}")

        flag = with_element(kind, "i1")
        least = -(1 << width(kind) - 1)
        overflows = case.op(f"arith.andi {equals(a, least)}, {equals(b, -1)} : {flag}")
        undefined = case.op(f"arith.ori {overflows}, {equals(b, 0)} : {flag}")
        b = case.select(undefined, case.constant(3, kind), b, kind)
    return case.op(f"arith.{name} {a}, {b} : {kind}")


def high_product(case, sign, a, b, kind):
    high = case.fresh()
    case.line(f"{case.fresh()}, {high} = arith.mul{sign}i_extended {a}, {b} : {kind}")
    return high


def compare(case, predicate, a, b, kind):
    return case.op(
        f"arith.cmp{'f' if element(kind) in FLOATS else 'i'} {predicate}, {a}, {b} : {kind}"
    )


def float_to_integer(case, sign, value, source, result):
    """0 for a value that does not fit."""
    exponent, mantissa = FLOATS[element(source)]
    power = width(result) - (sign == "s")
    bias = (1 << exponent - 1) - 1
    limit = case.constant(min(bias + power, 2 * bias + 1) << mantissa, source)
    least = case.constant(float_bits(-1.0, element(source)), source)
    if sign == "s":
        least = case.op(f"arith.negf {limit} : {source}")
    above = compare(case, "ogt", value, least, source)
    below = compare(case, "olt", value, limit, source)
    fits = case.op(f"arith.andi {above}, {below} : {with_element(source, 'i1')}")
    value = case.select(fits, value, case.constant(0, source), source)
    return case.op(f"arith.fpto{sign}i {value} : {source} to {result}")


def convert(case, sign, value, source, result):
    """`sign` is "s" or "u", for whichever side is an integer."""
    if element(source) in INTEGERS and element(result) in INTEGERS:
        name = f"ext{sign}i" if width(result) > width(source) else "trunci"
    elif element(source) in INTEGERS:
        name = f"{sign}itofp"
    elif element(result) in INTEGERS:
        return float_to_integer(case, sign, value, source, result)
    elif width(source) == width(result) and source != result:
        single = with_element(source, "f32")
        return convert(case, sign, convert(case, sign, value, source, single), single, result)
    else:
        name = "extf" if width(result) > width(source) else "truncf"
    return case.cast(f"arith.{name}", value, source, result)
