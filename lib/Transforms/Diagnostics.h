// Holds diagnostics back, to show them once each and in a fixed order.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_TRANSFORMS_DIAGNOSTICS_H
#define HSACO_LIB_TRANSFORMS_DIAGNOSTICS_H

#include "mlir/IR/Diagnostics.h"

#include <vector>

namespace hsaco {

using Messages = std::vector<mlir::Diagnostic>;

/// While one exists, `MessageCapture` works on its context.
class MessageRouter {
public:
  explicit MessageRouter(mlir::MLIRContext *context);

private:
  mlir::ScopedDiagnosticHandler handler;
};

/// Collects what the current thread reports.
class MessageCapture {
public:
  explicit MessageCapture(Messages &messages);
  ~MessageCapture();
  MessageCapture(const MessageCapture &) = delete;
  MessageCapture &operator=(const MessageCapture &) = delete;

private:
  Messages *outer;
};

bool hasErrors(const Messages &messages);
/// Whether the current thread's capture has an error at this place.
bool hasCapturedErrorAt(mlir::Location location);

/// Reports `messages` without repeats, without printed operations, and with at
/// most a few of one text.
void emitMessages(const Messages &messages);

/// Warns that the `what` of this name has no effect, unless it is `known`.
void warnIfUnknown(mlir::Location location, llvm::StringRef what,
                   llvm::StringRef name, llvm::ArrayRef<llvm::StringRef> known);

/// Passes what `work` reports through `emitMessages`, unless this thread's
/// diagnostics are being captured already.
mlir::LogicalResult
withTidyDiagnostics(mlir::MLIRContext *context,
                    llvm::function_ref<mlir::LogicalResult()> work);

} // namespace hsaco

#endif // HSACO_LIB_TRANSFORMS_DIAGNOSTICS_H
