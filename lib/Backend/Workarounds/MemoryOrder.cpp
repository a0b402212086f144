// Faults that let memory accesses pass a barrier, a fence or an atomic.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "MachineCode.h"
#include "Units.h"

#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Instructions.h"

#include <set>

using namespace llvm;
using namespace hsaco;

/// Whether `access` can still be under way at the end of its block, as far as
/// the counters of `wait` go.
static bool outlastsBlock(const MachineInstr &access,
                          const MachineInstr &wait) {
  StringRef counter = nameOf(wait), name = nameOf(access);
  bool countsLds = counter == "S_WAITCNT_soft" || counter.contains("DSCNT");
  if (!access.mayLoadOrStore() || name.starts_with("S_") ||
      (name.starts_with("DS_") && !countsLds))
    return false;
  if (access.getNumExplicitDefs() == 0)
    return true;
  const TargetRegisterInfo *registers =
      access.getMF()->getSubtarget().getRegisterInfo();
  return std::none_of(
      std::next(access.getIterator()), access.getParent()->instr_end(),
      [&](const MachineInstr &later) {
        return later.readsRegister(access.getOperand(0).getReg(), registers);
      });
}

using BlockOrder = DenseMap<const MachineBasicBlock *, unsigned>;

/// Finds the waits like `model` that an unfinished access gets to over the back
/// edge of a loop, without passing another such wait.
static void findBackEdgeGuards(MachineInstr &model, const BlockOrder &order,
                               SmallVectorImpl<MachineInstr *> &guards) {
  using Place = std::pair<MachineBasicBlock *, bool /*hasLooped*/>;
  std::set<Place> seen;
  SmallVector<Place> pending;
  auto leave = [&](MachineBasicBlock *block, bool hasLooped) {
    for (MachineBasicBlock *after : block->successors())
      if (Place next(after,
                     hasLooped || order.lookup(block) >= order.lookup(after));
          seen.insert(next).second)
        pending.push_back(next);
  };
  auto isWait = [&](MachineInstr &each) { return each.isIdenticalTo(model); };
  for (MachineBasicBlock &block : *model.getMF()) {
    auto last = std::find_if(
        block.instr_rbegin(), block.instr_rend(), [&](MachineInstr &each) {
          return isWait(each) ||
                 (!each.isBundle() && outlastsBlock(each, model));
        });
    if (last != block.instr_rend() && !isWait(*last))
      leave(&block, /*hasLooped=*/false);
  }
  while (!pending.empty()) {
    auto [block, hasLooped] = pending.pop_back_val();
    auto wait = find_if(block->instrs(), isWait);
    if (wait == block->instr_end())
      leave(block, hasLooped);
    else if (hasLooped)
      guards.push_back(&*wait);
  }
}

/// SIInsertWaitcnts drops the "soft" wait of a fence if nothing is under way.
/// It decides on its first visit of a loop, before it has seen the back edge
/// (llvm-project#220357), and it does not count a cache write-back (#178316).
void workaround::keepWaitsOfFences(MachineFunction &function) {
  SmallVector<MachineInstr *> needed, models;
  for (MachineBasicBlock &block : function) {
    bool isWritingBack = false;
    for (MachineInstr &instruction : block.instrs()) {
      if (!nameOf(instruction).ends_with("_soft"))
        isWritingBack = nameOf(instruction) == "BUFFER_WBL2";
      else if (isWritingBack)
        needed.push_back(&instruction);
      else if (none_of(models, [&](MachineInstr *model) {
                 return instruction.isIdenticalTo(*model);
               }))
        models.push_back(&instruction);
    }
  }
  if (!models.empty() && function.size() > 1) {
    BlockOrder order;
    for (MachineBasicBlock *block :
         ReversePostOrderTraversal<MachineFunction *>(&function))
      order.try_emplace(block, order.size());
    for (MachineInstr *model : models)
      findBackEdgeGuards(*model, order, needed);
  }

  const TargetInstrInfo &info = *function.getSubtarget().getInstrInfo();
  static thread_local DenseMap<unsigned, unsigned> hardOpcodes;
  for (MachineInstr *wait : needed) {
    // A wait can be needed for both reasons.
    if (!nameOf(*wait).ends_with("_soft"))
      continue;
    unsigned &hard = hardOpcodes[wait->getOpcode()];
    if (!hard)
      hard = findOpcode(info, nameOf(*wait).rsplit('_').first);
    wait->setDesc(info.get(hard));
  }
}

static bool acquiresFromOtherWorkgroups(const Instruction &instruction) {
  std::optional<SyncScope::ID> scope = getAtomicSyncScopeID(&instruction);
  if (!scope || !instruction.isAtomic())
    return false;
  StringRef name = *instruction.getContext().getSyncScopeName(*scope);
  if (name.starts_with("workgroup") || name.starts_with("wavefront") ||
      name.starts_with("singlethread"))
    return false;
  if (const auto *fence = dyn_cast<FenceInst>(&instruction))
    return isAcquireOrStronger(fence->getOrdering());
  if (const auto *update = dyn_cast<AtomicRMWInst>(&instruction))
    return isAcquireOrStronger(update->getOrdering());
  if (const auto *exchange = dyn_cast<AtomicCmpXchgInst>(&instruction))
    return isAcquireOrStronger(exchange->getMergedOrdering());
  const auto *load = dyn_cast<LoadInst>(&instruction);
  return load && isAcquireOrStronger(load->getOrdering());
}

/// A uniform load counts as unclobbered if this thread has not written to its
/// address, even after an acquire. It then reads the scalar cache, which the
/// acquire does not invalidate (llvm-project#219991).
void workaround::avoidScalarCacheAfterAcquire(Function &function) {
  auto markClobbered = [](auto &&instructions) {
    for (Instruction &instruction : instructions)
      instruction.setMetadata("amdgpu.noclobber", nullptr);
  };
  df_iterator_default_set<BasicBlock *> later;
  for (BasicBlock &block : function) {
    auto acquire = find_if(block, acquiresFromOtherWorkgroups);
    if (acquire == block.end())
      continue;
    markClobbered(make_range(acquire, block.end()));
    for (BasicBlock *next : successors(&block))
      for (BasicBlock *reached : depth_first_ext(next, later))
        markClobbered(*reached);
  }
}
