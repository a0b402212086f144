// Runs the machine code of one workgroup.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_EMULATOR_ISA_WORKGROUP_H
#define HSACO_EMULATOR_ISA_WORKGROUP_H

#include "hsaco/Emulator/Isa/DeviceMemory.h"
#include "hsaco/Target/TargetId.h"

#include <array>
#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace hsaco::emulator {

class GlobalShadow;
class Profile;

/// The executable segment of a loaded code object, decoded as it is reached.
/// Many threads may run it at once.
class Program {
public:
  /// `code` lies at the device address `address`, and must outlive this.
  /// `device` is what runs it, also for generic code.
  static llvm::Expected<std::unique_ptr<Program>>
  create(const TargetId &device, uint64_t address,
         llvm::ArrayRef<uint8_t> code);
  ~Program();

  /// The chips that can be emulated.
  static bool supports(const Chip &chip);

  struct Impl;
  Impl &impl() const { return *state; }

private:
  explicit Program(std::unique_ptr<Impl> state);
  std::unique_ptr<Impl> state;
};

/// Adjacent bytes of global memory that one instruction is about to touch.
struct GlobalRange {
  uint64_t address, size;
  bool isWrite, isAtomic;
};

/// What the command processor knows when it starts waves: the AQL packet's
/// values. All else comes from the kernel descriptor. Addresses are the
/// device's.
struct Dispatch {
  Program *program = nullptr;
  const DeviceMemory *memory = nullptr;
  uint64_t kernelObject = 0, kernargAddress = 0, packetAddress = 0,
           queueAddress = 0;
  uint64_t dispatchId = 0;
  /// In work-items. The last workgroup of a dimension may be partial.
  std::array<uint32_t, 3> gridSize{}, workgroupSize{};
  uint32_t ldsBytes = 0, privateBytes = 0;
  /// Also looks for races, missing waits, and LDS or registers out of range.
  bool check = false;
  /// Fills in the byte counts of `Statistics`.
  bool countsTraffic = false;
  /// If not null, receives the cost of each instruction.
  Profile *profile = nullptr;
  /// If set, sees each access to global memory, from any thread. Text that it
  /// returns stops the workgroup as a `GlobalRace`.
  std::function<std::string(const GlobalRange &)> watchGlobal;
  /// Called for the interrupt message of `s_sendmsg`, with m0.
  std::function<void(uint32_t)> onInterrupt;
  /// What the workgroups have done to global memory. The first one to start
  /// with `check` makes it. Reset it before running the dispatch again.
  mutable std::shared_ptr<GlobalShadow> globalShadow;
};

struct Fault {
  enum class Kind {
    /// `address` and `size` say where; the caller knows what lies near it.
    GlobalAccess,
    /// For the kinds below, `detail` says it all.
    PrivateAccess,
    LdsAccess,
    LdsRace,
    GlobalRace,
    MissingWait,
    Trap,
    /// Not decodable, not implemented, or outside the program.
    IllegalInstruction,
    Deadlock,
    BadDescriptor,
  };

  Kind kind = Kind::Trap;
  /// What happened, in the user's terms and without a full stop.
  std::string detail;
  uint64_t address = 0;
  uint32_t size = 0;
  bool isWrite = false;
  /// The other access of a race, or the load that was not waited for; else 0.
  uint64_t otherPc = 0;
};

/// Where a wave stands.
struct Position {
  uint64_t pc = 0;
  /// The return addresses of the calls that led here, innermost first.
  std::vector<uint64_t> callers;
  std::string instruction;
  /// The work-item at fault, or the wave's first active one.
  std::array<uint32_t, 3> thread{};
};

struct Statistics {
  uint64_t waves = 0, instructions = 0;
  uint64_t globalBytesRead = 0, globalBytesWritten = 0;
  uint64_t ldsBytesRead = 0, ldsBytesWritten = 0;
  uint64_t privateBytesRead = 0, privateBytesWritten = 0;
};

/// The registers, LDS and scratch of a workgroup. Used by one thread at a time,
/// and reused for one workgroup after another without allocating.
class Workgroup {
public:
  enum class Status {
    Finished,
    /// The budget is used up; call `run` again.
    Paused,
    /// Every live wave sleeps or waits at a barrier: let others run first.
    Waiting,
    Faulted,
  };

  Workgroup();
  ~Workgroup();

  /// Sets up the waves of workgroup `id`. `dispatch` must outlive the run.
  void start(const Dispatch &dispatch, std::array<uint32_t, 3> id);
  /// Runs about `budget` wave-instructions, with turns for every wave.
  Status run(uint64_t budget);

  /// Valid after `Faulted`.
  const Fault &fault() const;
  /// Of the wave at fault, or else of an unfinished one.
  Position position() const;
  /// Since `start`.
  const Statistics &statistics() const;
  /// How many times in a row the workgroup's whole state has come back while it
  /// reads global memory. Only a write from outside can end such a loop.
  uint64_t repeats() const;

private:
  struct Impl;
  std::unique_ptr<Impl> impl;
};

} // namespace hsaco::emulator

#endif // HSACO_EMULATOR_ISA_WORKGROUP_H
