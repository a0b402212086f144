import importlib
import os
import site
import subprocess
import sys

config = globals()["config"]
lit_config = globals()["lit_config"]

config.name = "hsaco"
site.addsitedir(os.path.dirname(__file__))
config.test_format = importlib.import_module("crash_aware").CrashAwareShTest(execute_external=False)
config.suffixes = [".mlir", ".test", ".s", ".S", ".ll", ".hip", ".cl"]
config.excludes = ["Inputs"]
config.test_source_root = os.path.join(config.source_dir, "test")
config.test_exec_root = os.path.join(config.build_dir, "test")

# conda keeps FileCheck and `not` apart from LLVM's other tools.
test_tools_dir = os.path.join(os.path.dirname(config.llvm_tools_dir), "libexec", "llvm")
config.environment["PATH"] = os.pathsep.join(
    [os.path.join(config.build_dir, "bin"), config.llvm_tools_dir, test_tools_dir]
    + [os.environ["PATH"]]
)
# Projects that tests build need the packages that this build found.
config.environment["CMAKE_PREFIX_PATH"] = config.cmake_prefix_path.replace(";", os.pathsep)
# Execution tests that name no device follow `./dev test --device=...`.
config.environment["HSACO_DEVICE"] = lit_config.params.get("device", "emulator")
config.environment["HSACO_EMULATOR_STRICT"] = "1"

config.available_features.add("amdgpu-backend")
config.available_features.add("rocm" if config.device_libs_dir else "no-rocm")
if config.sanitize:
    config.available_features.add("sanitizers")

if os.path.exists("/usr/bin/hipcc") and os.path.exists("/usr/include/rocrand/rocrand.h"):
    config.available_features.add("debian-hip")

newer_device_libs = os.environ.get("HSACO_TEST_DEVICE_LIBS", "")
if newer_device_libs:
    config.available_features.add("newer-device-libs")

config.substitutions += [
    ("%{src}", config.source_dir),
    ("%{build}", config.build_dir),
    ("%{lib}", os.path.join(config.build_dir, "lib")),
    ("%{llvm-lib}", config.llvm_lib_dir),
    ("%{device-libs}", config.device_libs_dir),
    ("%{newer-device-libs}", newer_device_libs),
    ("%{hsa-include}", config.hsa_include_dir),
    ("%{cmake}", config.cmake),
    ("%{python}", config.python),
    ("%{lit}", f"{sys.executable} {os.path.abspath(sys.argv[0])}"),
]

# Fixtures in assembly, OpenCL and HIP. Each test adds its chip.
fixtures = os.path.join(config.test_source_root, "Inputs")
amdgpu_cc = f'clang --target=amdgcn-amd-amdhsa -nogpulib -I "{fixtures}"'
hip_cc = (
    "clang -x hip -O2 --offload-device-only --offload-arch=gfx942 -mcode-object-version=5 "
    f'-nogpuinc -nogpulib -I "{fixtures}"'
)
for library in ("ockl", "oclc_abi_version_500"):
    hip_cc += f' -Xclang -mlink-builtin-bitcode -Xclang "{config.device_libs_dir}/{library}.bc"'
config.substitutions += [
    ("%{amdgpu-cc}", amdgpu_cc),
    ("%{hip-cc}", hip_cc),
    ("%{inputs}", fixtures),
]

# A distribution's NumPy belongs to its own Python, which CMake may not have chosen.
for python in filter(os.path.exists, (config.python, "/usr/bin/python3")):
    finder = "import importlib.util as u, sys; sys.exit(not u.find_spec('numpy'))"
    if subprocess.run([python, "-c", finder]).returncode == 0:
        config.available_features.add("numpy")
        config.substitutions.append(("%{numpy-python}", python))
        break

for python in filter(os.path.exists, ("/usr/bin/python3", config.python)):
    finder = "import importlib.util as u, sys; sys.exit(not all(map(u.find_spec, sys.argv[1:])))"
    if subprocess.run([python, "-c", finder, "numpy", "pytest"]).returncode == 0:
        config.available_features.add("pytest")
        package = f'env "PYTHONPATH={config.build_dir}/python" PYTHONDONTWRITEBYTECODE=1 {python}'
        config.substitutions += [
            ("%{package-python}", package),
            ("%{pytest}", f"{package} -m pytest -q --tb=short -p no:cacheprovider --basetemp=%t"),
        ]
        break
