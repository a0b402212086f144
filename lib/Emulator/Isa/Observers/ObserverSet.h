// Chooses a workgroup's observers, and runs steps for them.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_EMULATOR_ISA_OBSERVERS_OBSERVERSET_H
#define HSACO_LIB_EMULATOR_ISA_OBSERVERS_OBSERVERSET_H

#include "Exec/Turn.h"

namespace hsaco::emulator {

/// Keeps the observers, which are made when first needed, from one workgroup to
/// the next.
class ObserverSet {
public:
  ObserverSet();
  ~ObserverSet();

  /// Those that `dispatch` asks for. Valid until the next call.
  ObserverList select(const Dispatch &dispatch, unsigned lanes, HostIsa host);
  /// Gives `wave` a turn, and tells the selected observers.
  int64_t runTurn(Wave &wave) const { return observedTurn(wave); }

private:
  std::unique_ptr<Observer> checkers, profiler;
  llvm::SmallVector<Observer *, 4> selected;
  TurnFunction observedTurn = nullptr;
};

} // namespace hsaco::emulator

#endif // HSACO_LIB_EMULATOR_ISA_OBSERVERS_OBSERVERSET_H
