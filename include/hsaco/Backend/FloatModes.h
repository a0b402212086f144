// The liberties that floating-point code may take.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_BACKEND_FLOATMODES_H
#define HSACO_BACKEND_FLOATMODES_H

namespace hsaco {

/// Each is the option of the same name. `fast-math` implies all but `daz`.
struct FloatModes {
  bool daz = false;
  bool unsafeMath = false;
  bool finiteOnly = false;
  bool unsafeSqrt = false;
};

} // namespace hsaco

#endif // HSACO_BACKEND_FLOATMODES_H
