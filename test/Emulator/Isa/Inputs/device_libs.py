"""Compiles every function of ocml and ockl into one object file.

usage: device_libs.py BITCODE_DIR CHIP WAVE_SIZE OUT.o
"""

import re
import subprocess
import sys

directory, chip, wave_size, output = sys.argv[1:]

# Images and GWS are out of scope; LLVM compiles the others for few chips or none.
LEFT_OUT = re.compile(
    r"@__ockl_(image_|gws_|grid_sync|multi_grid_sync|memtime_u64|memrealtime_u64|rtcwait_u32)"
    r"|@__ocml_native_\w+_f64|@__llvm_amdgcn_(image_|struct_buffer_\w+_format)"
)
CONSTANTS = {
    "ISA_version": int(chip[3:-2]) * 1000 + int(chip[-2]) * 100 + int(chip[-1], 16),
    "ABI_version": 500,
    "wavefrontsize64": int(wave_size == "64"),
}


def run(*command, stdin=None):
    result = subprocess.run(command, input=stdin, capture_output=True)
    if result.returncode:
        sys.exit(result.stderr.decode())
    return result.stdout


def define_constant(match):
    name, kind = match.groups()
    return f"@__oclc_{name} = linkonce_odr addrspace(4) constant {kind} {CONSTANTS.get(name, 0)}"


def keep(match):
    return match[0] if LEFT_OUT.search(match[0]) else match[0].replace("linkonce_odr", "weak_odr")


parts = []
for library in ["ocml", "ockl"]:
    text = run("llvm-dis", f"{directory}/{library}.bc", "-o", "-").decode()
    text = re.sub(r"@__oclc_(\w+) = external .* constant (i\d+)", define_constant, text)
    text = re.sub(r"^define .*", keep, text, flags=re.MULTILINE)
    text = re.sub(r'("target-features"="[^"]+)', rf"\1,+wavefrontsize{wave_size}", text)
    parts.append(f"{output}.{library}.ll")
    with open(parts[-1], "w") as part:
        part.write(text)

# Folding the constants removes the code that is meant for other chips.
passes = "-passes=function(instcombine<no-verify-fixpoint>,simplifycfg),globaldce"
module = run("opt", passes, stdin=run("llvm-link", *parts))
target = [f"-mcpu={chip}", f"-mattr=+wavefrontsize{wave_size}"]
run("llc", *target, "-filetype=obj", "-o", output, stdin=module)
