// Overrides virtual functions of classes that LLVM does not export.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "SelectionHooks.h"

#include "llvm/CodeGen/SelectionDAGISel.h"
#include "llvm/CodeGen/SelectionDAGTargetInfo.h"
#include "llvm/CodeGen/TargetLowering.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/Target/TargetMachine.h"

#include <cstring>

using namespace llvm;
using namespace hsaco;

namespace {
/// A copy of the virtual table of some class derived from `Base`, by the
/// Itanium C++ ABI. It stands in for a subclass, which needs a header.
template <typename Base, size_t MostFunctions>
class VirtualTable {
public:
  explicit VirtualTable(const Base &model) : original(tableOf(model)) {
    // The class's own count is unknown. What follows its table is never called.
    std::copy_n(original - prefix, slots.size(), slots.begin());
  }

  template <typename Method, typename Function>
  void replace(Method method, Function *function) {
    slots[prefix + indexOf(method)] = reinterpret_cast<void *>(function);
  }

  /// The replaced function, which takes the object as its first argument.
  template <typename Function, typename Method>
  Function *inherited(Method method) const {
    return reinterpret_cast<Function *>(original[indexOf(method)]);
  }

  /// False if `object` has this table already.
  bool install(Base &object) const {
    void *const *table = slots.data() + prefix;
    if (tableOf(object) == table)
      return false;
    std::memcpy(static_cast<void *>(&object), &table, sizeof(table));
    return true;
  }

private:
  static void *const *tableOf(const Base &object) {
    void *const *table = nullptr;
    std::memcpy(&table, static_cast<const void *>(&object), sizeof(table));
    return table;
  }

  /// A pointer to a virtual function starts with its offset plus one.
  template <typename Method>
  static size_t indexOf(Method method) {
    size_t offset = 0;
    std::memcpy(&offset, &method, sizeof(offset));
    return (offset - 1) / sizeof(void *);
  }

  /// The offset to the top and the type information come before the functions.
  static constexpr size_t prefix = 2;
  void *const *original;
  std::array<void *, prefix + MostFunctions> slots;
};

class LoweringHook {
public:
  LoweringHook(const TargetLowering &model, const SelectionHooks &hooks)
      : table(model), hooks(hooks) {
    table.replace(&TargetLowering::PerformDAGCombine, combine);
    table.replace(&TargetLowering::LowerOperation, lower);
    table.replace(&TargetLowering::preferScalarizeSplat, scalarizes);
    instance = this;
  }

  VirtualTable<TargetLowering, 1024> table;

private:
  static SDValue combine(const TargetLowering *self, SDNode *node,
                         TargetLowering::DAGCombinerInfo &info) {
    if (SDValue own = instance->hooks.combine(info.DAG, node))
      return own;
    if (instance->hooks.skipsCombine(info.DAG, node))
      return {};
    SDValue result = instance->table.inherited<decltype(combine)>(
        &TargetLowering::PerformDAGCombine)(self, node, info);
    // A combine that returns its node has already changed the DAG.
    if (!result || result.getNode() == node)
      return result;
    return instance->hooks.refusesCombine(info.DAG, node, result) ? SDValue()
                                                                  : result;
  }

  static SDValue lower(const TargetLowering *self, SDValue value,
                       SelectionDAG &dag) {
    return instance->table.inherited<decltype(lower)>(
        &TargetLowering::LowerOperation)(
        self, instance->hooks.beforeLowering(dag, value), dag);
  }

  static bool scalarizes(const TargetLowering *self, SDNode *node) {
    return !instance->hooks.refusesToScalarize(node) &&
           instance->table.inherited<decltype(scalarizes)>(
               &TargetLowering::preferScalarizeSplat)(self, node);
  }

  static inline const LoweringHook *instance = nullptr;
  const SelectionHooks &hooks;
};

class SelectorHook {
public:
  SelectorHook(const SelectionDAGISel &model, const SelectionHooks &hooks)
      : table(model), hooks(hooks) {
    table.replace(&SelectionDAGISel::PreprocessISelDAG, preprocess);
    table.replace(&SelectionDAGISel::PostprocessISelDAG, postprocess);
    instance = this;
  }

  VirtualTable<SelectionDAGISel, 64> table;

private:
  static void preprocess(SelectionDAGISel *self) {
    instance->table.inherited<decltype(preprocess)> (
        &SelectionDAGISel::PreprocessISelDAG)(self);
    visit(*self->CurDAG, instance->hooks.beforeSelection);
  }

  static void postprocess(SelectionDAGISel *self) {
    visit(*self->CurDAG, instance->hooks.afterSelection);
    instance->table.inherited<decltype(postprocess)> (
        &SelectionDAGISel::PostprocessISelDAG)(self);
  }

  static void visit(SelectionDAG &dag, void (*hook)(SelectionDAG &, SDNode *)) {
    for (SDNode &node : dag.allnodes())
      if (!node.use_empty())
        hook(dag, &node);
    dag.RemoveDeadNodes();
  }

  static inline const SelectorHook *instance = nullptr;
  const SelectionHooks &hooks;
};

// An explicit instantiation is the one place that may name a private member.
SelectionDAGISel &selectorOf(SelectionDAGISelLegacy &pass);
template <auto Member>
struct SelectorAccess {
  friend SelectionDAGISel &selectorOf(SelectionDAGISelLegacy &pass) {
    return *(pass.*Member);
  }
};
template struct SelectorAccess<&SelectionDAGISelLegacy::Selector>;
} // namespace

void hsaco::hookSelector(Pass &selectionPass, const SelectionHooks &hooks) {
  SelectionDAGISel &selector =
      selectorOf(static_cast<SelectionDAGISelLegacy &>(selectionPass));
  static const SelectorHook hook(selector, hooks);
  hook.table.install(selector);
}

void hsaco::hookLowering(TargetMachine &machine, const Function &function,
                         const SelectionHooks &hooks) {
  auto &lowering = const_cast<TargetLowering &>(
      *machine.getSubtargetImpl(function)->getTargetLowering());
  static const LoweringHook hook(lowering, hooks);
  if (hook.table.install(lowering))
    hooks.configure(lowering);
}

SDValue hsaco::fence(SelectionDAG &dag, SDValue value) {
  return {dag.getMachineNode(TargetOpcode::COPY, SDLoc(value),
                             value.getValueType(), value),
          0};
}

void hsaco::fenceOperand(SelectionDAG &dag, SDNode *user, unsigned index) {
  SmallVector<SDValue> operands(user->op_values());
  operands[index] = fence(dag, operands[index]);
  if (SDNode *twin = dag.UpdateNodeOperands(user, operands); twin != user)
    dag.ReplaceAllUsesWith(user, twin);
}

bool hsaco::isAmdgpuNode(const SelectionDAG &dag, SDValue value,
                         StringRef name) {
  if (!value->isTargetOpcode())
    return false;
  StringRef own =
      dag.getSelectionDAGInfo().getTargetNodeName(value.getOpcode());
  return own.consume_front("AMDGPUISD::") && own == name;
}
