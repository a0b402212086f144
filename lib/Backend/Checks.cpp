// Checks of LLVM modules around linking and code generation.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Checks.h"
#include "Bitcode.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/AMDGPUAddrSpace.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace hsaco;

/// Use lists run from the last use to the first.
static SmallVector<const User *> usersInOrder(const Value &value) {
  SmallVector<const User *> users(value.users());
  std::reverse(users.begin(), users.end());
  return users;
}

/// Reports `message` at each instruction or global that uses `value`.
static void reportAtUses(const Value &value, const std::string &message,
                         Session &session) {
  for (const User *user : usersInOrder(value))
    if (isa<Instruction, GlobalValue>(user))
      session.report(errorAt(*user, message));
    else
      reportAtUses(*user, message, session);
}

static std::string whyUnusable(StringRef name, const Chip &chip) {
  StringRef operation = name;
  if (operation.consume_front("__ocml_native_") &&
      operation.consume_back("_f64") &&
      is_contained({"sin", "cos", "exp", "exp2", "log", "log2", "log10"},
                   operation))
    return formatv(
        "no chip has an instruction for '{0}'; call '__ocml_{1}_f64' instead",
        name, operation);
  StringRef feature =
      StringSwitch<StringRef>(name)
          .Case("__ockl_memtime_u64", "s-memtime-inst")
          .Cases({"__ockl_memrealtime_u64", "__ockl_rtcwait_u32"},
                 "s-memrealtime")
          .Default("");
  if (!feature.empty() && !chipHasFeature(chip, feature))
    return formatv("'{0}' needs the feature {1}, which {2} does not have", name,
                   feature, chip.name);
  return "";
}

void hsaco::checkLibraryCalls(const Module &module, const Chip &chip,
                              Session &session) {
  for (const Function &function : module)
    if (function.isDeclaration())
      if (std::string reason = whyUnusable(function.getName(), chip);
          !reason.empty())
        reportAtUses(function, reason, session);
}

static bool isDeviceLibName(StringRef name) {
  return name.starts_with("__ocml_") || name.starts_with("__ockl_") ||
         name.starts_with("__oclc_");
}

static std::string describeUndefined(const GlobalValue &value) {
  StringRef name = value.getName();
  if (is_contained({"malloc", "calloc", "realloc", "aligned_alloc", "free"},
                   name))
    return formatv("a kernel has no heap, so it cannot call '{0}'; allocate on "
                   "the stack, in workgroup memory or on the host",
                   name);
  if (name.starts_with("llvm."))
    return formatv("LLVM has no intrinsic '{0}'", name);
  if (isDeviceLibName(name))
    return formatv("the device libs do not define '{0}'", name);
  return formatv("undefined {0} '{1}'; define it in the module, or give its "
                 "bitcode with link=",
                 isa<Function>(value) ? "function" : "global", name);
}

static void checkCallTypes(const Function &callee, Session &session) {
  for (const Use &use : callee.uses()) {
    const auto *call = dyn_cast<CallBase>(use.getUser());
    if (!call || !call->isCallee(&use))
      continue;
    if (call->getFunctionType() != callee.getFunctionType())
      session.report(errorAt(
          *call, formatv("'{0}' is called as '{1}' but defined as '{2}'",
                         callee.getName(), *call->getFunctionType(),
                         *callee.getFunctionType())));
    else if (callee.getCallingConv() == CallingConv::AMDGPU_KERNEL)
      session.report(errorAt(
          *call, formatv("'{0}' is a kernel, which device code cannot call",
                         callee.getName())));
    else if (call->getCallingConv() != callee.getCallingConv())
      session.report(
          errorAt(*call, formatv("'{0}' is called with another calling "
                                 "convention than it is defined with",
                                 callee.getName())));
  }
}

void hsaco::checkSymbols(const Module &module, const Chip &chip,
                         bool deviceLibsLinked, Session &session) {
  for (const GlobalValue &value : module.global_values()) {
    const auto *function = dyn_cast<Function>(&value);
    if (!value.isDeclaration()) {
      if (function)
        checkCallTypes(*function, session);
      continue;
    }
    bool isIntrinsic =
        function && function->getIntrinsicID() != Intrinsic::not_intrinsic;
    bool isDynamicLds = value.getAddressSpace() == AMDGPUAS::LOCAL_ADDRESS;
    bool isReported = !whyUnusable(value.getName(), chip).empty();
    if (!isIntrinsic && !isDynamicLds && !isReported &&
        (deviceLibsLinked || !isDeviceLibName(value.getName())))
      reportAtUses(value, describeUndefined(value), session);
  }
}

std::vector<std::string> hsaco::usedIntrinsics(const Module &module) {
  std::vector<std::string> names;
  for (const Function &function : module)
    if (function.isIntrinsic() && !function.use_empty())
      names.push_back(function.getName().str());
  return names;
}

/// The bitcode of a kernel that makes just this call, with the same constants
/// and with its other operands as arguments.
static std::string isolate(const CallInst &call, const hsaco::Target &target) {
  LLVMContext &context = call.getContext();
  auto isFixed = [](const Value *operand) {
    return isa<ConstantData, MetadataAsValue>(operand);
  };
  SmallVector<Type *> types{
      PointerType::get(context, AMDGPUAS::GLOBAL_ADDRESS)};
  for (const Value *operand : call.args())
    if (!isFixed(operand))
      types.push_back(operand->getType());

  Module module("probe", context);
  Function *kernel = Function::Create(
      FunctionType::get(Type::getVoidTy(context), types, false),
      GlobalValue::ExternalLinkage, "probe", module);
  kernel->setCallingConv(CallingConv::AMDGPU_KERNEL);
  SmallVector<Value *> operands;
  unsigned nextArgument = 1;
  for (Value *operand : call.args())
    operands.push_back(isFixed(operand) ? operand
                                        : kernel->getArg(nextArgument++));

  IRBuilder<> builder(BasicBlock::Create(context, "", kernel));
  Value *result = builder.CreateCall(
      module.getOrInsertFunction(call.getCalledFunction()->getName(),
                                 call.getFunctionType()),
      operands);
  if (result->getType()->isSized())
    builder.CreateStore(result, kernel->getArg(0));
  builder.CreateRetVoid();
  applyTarget(module, target);
  return writeBitcode(module);
}

static bool compiles(StringRef bitcode, const hsaco::Target &target,
                     TargetMachinePool &machines) {
  Session session;
  return session.attempt([&] {
    std::unique_ptr<Module> module =
        cantFail(openBitcode({bitcode, "probe"}, session.context()));
    cantFail(module->materializeAll());
    machines.withGenerator(target, [&](CodeGenerator &generator) {
      generator.emit(*module, CodeGenFileType::ObjectFile,
                     /*avoidMiscompiles=*/false);
    });
  });
}

std::vector<BackendDiagnostic> hsaco::findUnsupportedCalls(
    const Module &module, ArrayRef<std::string> intrinsics,
    const hsaco::Target &target, TargetMachinePool &machines) {
  std::vector<BackendDiagnostic> errors;
  StringMap<bool> verdicts;
  for (const std::string &name : intrinsics) {
    const Function *intrinsic = module.getFunction(name);
    // Those that only annotate are not valid by themselves.
    if (!intrinsic || StringRef(name).starts_with("llvm.lifetime") ||
        StringRef(name).starts_with("llvm.experimental"))
      continue;
    for (const User *user : usersInOrder(*intrinsic)) {
      const auto *call = dyn_cast<CallInst>(user);
      if (!call)
        continue;
      std::string bitcode = isolate(*call, target);
      auto [verdict, isNew] = verdicts.try_emplace(bitcode);
      if (isNew)
        verdict->second = compiles(bitcode, target, machines);
      if (!verdict->second)
        errors.push_back(errorAt(
            *call, formatv("{0} (wave size {1}) has no instruction for '{2}' "
                           "with these operands",
                           target.chip().name, target.waveSize(), name)));
    }
  }
  return errors;
}
