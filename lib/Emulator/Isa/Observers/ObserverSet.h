// Chooses a workgroup's observers, and runs steps for them.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_EMULATOR_ISA_OBSERVERS_OBSERVERSET_H
#define HSACO_LIB_EMULATOR_ISA_OBSERVERS_OBSERVERSET_H

#include "Exec/Wave.h"

namespace hsaco::emulator {

/// Keeps the observers, which are made when first needed, from one workgroup to
/// the next.
class ObserverSet {
public:
  ObserverSet();
  ~ObserverSet();

  /// Those that `dispatch` asks for. Valid until the next call.
  ObserverList select(const Dispatch &dispatch);

private:
  std::unique_ptr<Observer> checkers, profiler;
  llvm::SmallVector<Observer *, 4> selected;
};

const Instruction *runObservedMemoryStep(Wave &wave, const Instruction &inst);

/// Runs one step as its `Handler` does, and tells the group's observers.
inline const Instruction *runObserved(Wave &wave, const Instruction &inst) {
  for (Observer *observer : wave.group->observers)
    if (!observer->beforeStep(wave, inst))
      return nullptr;
  return inst.counter == Counter::None ? inst.run(wave, inst)
                                       : runObservedMemoryStep(wave, inst);
}

} // namespace hsaco::emulator

#endif // HSACO_LIB_EMULATOR_ISA_OBSERVERS_OBSERVERSET_H
