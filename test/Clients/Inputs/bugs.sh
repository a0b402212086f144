#!/bin/sh
# Runs each case of ./bugs, built from bugs.hip, on the chip that is given.
for bug in overrun freed host-pointer host-reads assert race; do
  hsaco-emulate --chip="$1" --check -- ./bugs "$bug" || echo "$bug failed"
done

# CHECK: kernel 'fill(int*)': a 4-byte write at offset 400 reaches 4 bytes past a 400-byte buffer
# CHECK: bugs.hip:7
# CHECK: overrun failed
# CHECK: that was already freed
# CHECK: bugs.hip:7
# CHECK: freed failed
# CHECK: is in host memory that was never registered (use hipMalloc
# CHECK: bugs.hip:7
# CHECK: host-pointer failed
# CHECK: an access by the host at offset 0 is in a 400-byte buffer in device memory{{.*}}hipMemcpy
# CHECK: host-reads failed
# CHECK: Device-side assertion `n > 0' failed
# CHECK: the kernel trapped
# CHECK: bugs.hip:8
# CHECK: assert failed
# CHECK: race on workgroup memory
# CHECK-DAG: bugs.hip:11
# CHECK-DAG: bugs.hip:12
# CHECK: race failed
