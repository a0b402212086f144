// The entry point for mlir-opt --load-pass-plugin.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "hsaco/Conversion/Passes.h"

#include "mlir/Tools/Plugins/PassPlugin.h"

extern "C" mlir::PassPluginLibraryInfo mlirGetPassPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "HsacoPlugin", HSACO_VERSION,
          hsaco::registerHsacoPasses};
}
