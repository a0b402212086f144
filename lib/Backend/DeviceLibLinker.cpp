// Loads, slices and links ocml and ockl.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "DeviceLibLinker.h"
#include "Bitcode.h"
#include "Passes.h"
#include "Workarounds/Workarounds.h"

#include "hsaco/Backend/Backend.h"
#include "hsaco/Backend/DeviceLibs.h"
#include "hsaco/Target/Error.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Support/Path.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace hsaco;

static uint32_t isaVersion(const Chip &chip) {
  // The libraries number this generic after its oldest member, LLVM does not.
  if (chip.name == "gfx9-4-generic")
    return 9402;
  return chip.major * 1000 + chip.minor * 100 + chip.stepping;
}

std::optional<uint32_t> hsaco::controlConstant(StringRef name,
                                               const hsaco::Target &target,
                                               bool fastMath,
                                               FloatModes modes) {
  return StringSwitch<std::optional<uint32_t>>(name)
      .Case("__oclc_ISA_version", isaVersion(target.chip()))
      .Case("__oclc_ABI_version", target.codeObjectVersion() * 100)
      .Case("__oclc_wavefrontsize64", target.waveSize() == 64)
      .Case("__oclc_wavefrontsize_log2", Log2_32(target.waveSize()))
      .Case("__oclc_unsafe_math_opt", fastMath || modes.unsafeMath)
      .Case("__oclc_finite_only_opt", fastMath || modes.finiteOnly)
      .Case("__oclc_correctly_rounded_sqrt32", !fastMath && !modes.unsafeSqrt)
      .Case("__oclc_daz_opt", modes.daz)
      .Default(std::nullopt);
}

static Expected<std::unique_ptr<MemoryBuffer>> readLibrary(StringRef folder,
                                                           StringRef name) {
  SmallString<128> path(folder);
  sys::path::append(path, name);
  ErrorOr<std::unique_ptr<MemoryBuffer>> file = MemoryBuffer::getFile(path);
  if (!file)
    return makeError("cannot read the device library '{0}': {1}", path,
                     file.getError().message());

  Session session;
  if (!session.attempt([&] {
        session.report(openBitcode(**file, session.context()).takeError());
      }))
    return makeError("the device library '{0}' is not bitcode that LLVM {1} "
                     "can read; it is damaged or too new: {2}",
                     path, LLVM_VERSION_MAJOR,
                     session.diagnostics.back().message);
  return std::move(*file);
}

Expected<std::unique_ptr<DeviceLibLinker>>
DeviceLibLinker::create(const BackendOptions &options) {
  StringRef folder = options.deviceLibs;
  auto linker = std::make_unique<DeviceLibLinker>();
  linker->fastMath = options.fastMath;
  linker->floatModes = options.floatModes;
  linker->avoidMiscompiles = options.avoidMiscompiles;
  if (!folder.empty()) {
    for (StringRef name : {"ocml.bc", "ockl.bc"})
      if (Error error = readLibrary(folder, name)
                            .moveInto(linker->libraries.emplace_back()))
        return error;
    return linker;
  }
  std::optional<BuiltInDeviceLibs> builtIn = builtInDeviceLibs();
  if (!builtIn)
    return makeError(
        "linking needs the ROCm device libs, and this build has none: install "
        "rocm-device-libs and libhsa-runtime-dev (or set ROCM_PATH) and build "
        "again, "
        "name their folder with device-libs=, or use test-mode=true");
  linker->libraries.push_back(
      MemoryBuffer::getMemBuffer(builtIn->ocml, "ocml.bc"));
  linker->libraries.push_back(
      MemoryBuffer::getMemBuffer(builtIn->ockl, "ockl.bc"));
  return linker;
}

void DeviceLibLinker::defineControlConstants(
    Module &module, const hsaco::Target &target) const {
  for (GlobalVariable &global : module.globals()) {
    if (!global.isDeclaration() || !global.getValueType()->isIntegerTy())
      continue;
    if (std::optional<uint32_t> value =
            controlConstant(global.getName(), target, fastMath, floatModes)) {
      global.setInitializer(ConstantInt::get(global.getValueType(), *value));
      global.setConstant(true);
      global.setLinkage(GlobalValue::InternalLinkage);
    }
  }
}

/// Lets slices share a library's private functions and state, such as the heap.
static void shareLocals(Module &library, StringRef fileName) {
  unsigned index = 0;
  for (GlobalObject &object : library.global_objects()) {
    if (!object.hasLocalLinkage())
      continue;
    object.setName("__" + sys::path::stem(fileName) + "_local." +
                   Twine(index++));
    object.setLinkage(GlobalValue::LinkOnceODRLinkage);
    object.setVisibility(GlobalValue::HiddenVisibility);
  }
}

static bool isLibraryCall(const Function &function) {
  return function.isDeclaration() && function.getName().starts_with("__");
}

/// Adds the globals that `constant` is or mentions to `reached`.
static void collectGlobals(Constant &constant,
                           SetVector<GlobalValue *> &reached) {
  if (auto *global = dyn_cast<GlobalValue>(&constant)) {
    reached.insert(global);
    return;
  }
  for (Value *operand : constant.operands())
    collectGlobals(*cast<Constant>(operand), reached);
}

static void moveGlobals(ArrayRef<GlobalValue *> globals, Module &to) {
  for (GlobalValue *global : globals) {
    global->removeFromParent();
    if (auto *function = dyn_cast<Function>(global))
      to.getFunctionList().push_back(function);
    else if (auto *variable = dyn_cast<GlobalVariable>(global))
      to.insertGlobalVariable(variable);
    else if (auto *alias = dyn_cast<GlobalAlias>(global))
      to.insertAlias(alias);
    else
      to.insertIFunc(cast<GlobalIFunc>(global));
  }
}

/// A copy of `root` with all that it needs from its module.
static Expected<std::unique_ptr<Module>> copyWithCallees(GlobalValue &root) {
  SetVector<GlobalValue *> reached;
  reached.insert(&root);
  auto collectOperands = [&](User &user) {
    for (Value *operand : user.operands())
      if (auto *constant = dyn_cast_or_null<Constant>(operand))
        collectGlobals(*constant, reached);
  };
  for (size_t index = 0; index < reached.size(); ++index) {
    GlobalValue *value = reached[index];
    if (Error error = value->materialize())
      return error;
    collectOperands(*value);
    if (auto *function = dyn_cast<Function>(value))
      for_each(instructions(*function), collectOperands);
  }
  // Cloning the library itself would declare each of its functions again.
  Module &library = *root.getParent();
  Module borrower(library.getName(), library.getContext());
  forgetOrigin(borrower);
  moveGlobals(reached.getArrayRef(), borrower);
  std::unique_ptr<Module> copy = CloneModule(borrower);
  moveGlobals(reached.getArrayRef(), library);
  return copy;
}

Error DeviceLibLinker::copyInto(Module &slice, StringRef name) {
  for (size_t index :
       {!name.starts_with("__ocml"), name.starts_with("__ocml")}) {
    Module *&library = open->modules[index];
    if (!library) {
      Expected<std::unique_ptr<Module>> module =
          openBitcode(*libraries[index], open->session.context());
      if (!module)
        return module.takeError();
      library = module->release();
      forgetOrigin(*library);
      if (avoidMiscompiles)
        workaround::replaceHalfSine(*library);
      shareLocals(*library, libraries[index]->getBufferIdentifier());
    }
    GlobalValue *definition = library->getNamedValue(name);
    if (!definition || definition->isDeclaration())
      continue;
    Expected<std::unique_ptr<Module>> copy = copyWithCallees(*definition);
    if (!copy)
      return copy.takeError();
    linkNeeded(slice, std::move(*copy));
    break;
  }
  return Error::success();
}

Expected<std::string> DeviceLibLinker::cutSlice(StringRef name,
                                                const hsaco::Target &target,
                                                TargetMachine &machine) {
  if (!open)
    open.emplace();
  Session &session = open->session;
  std::string bitcode;
  session.attempt([&] {
    Module slice("slice", session.context());
    applyTarget(slice, target);
    slice.getOrInsertFunction(name, Type::getVoidTy(session.context()));

    // One library may call the other.
    StringSet<> sought;
    auto isNew = [&](const Function &function) {
      return isLibraryCall(function) && !sought.contains(function.getName());
    };
    for (auto call = find_if(slice, isNew); call != slice.end();
         call = find_if(slice, isNew))
      session.report(
          copyInto(slice, sought.insert(call->getName()).first->getKey()));
    GlobalValue *root = slice.getNamedValue(name);
    if (session.hasErrors() || !root || root->isDeclaration())
      return;

    root->setLinkage(GlobalValue::WeakODRLinkage);
    applyTarget(slice, target);
    defineControlConstants(slice, target);
    specializeLibraryCode(slice, machine);
    bitcode = writeBitcode(slice);
  });
  if (!session.hasErrors())
    return bitcode;
  Error error = makeError("cannot take '{0}' from the device libs, which are "
                          "damaged or too new: {1}",
                          name, session.diagnostics.back().message);
  open.reset();
  return error;
}

Expected<StringRef> DeviceLibLinker::findSlice(StringRef name,
                                               const hsaco::Target &target,
                                               TargetMachine &machine) {
  std::string key = targetKey(target) + " " + name.str();
  auto kept = [&]() -> const std::string * {
    std::lock_guard lock(mutex);
    auto slice = slices.find(key);
    return slice == slices.end() ? nullptr : &slice->second;
  };
  if (const std::string *slice = kept())
    return *slice;
  std::lock_guard cutting(cuttingMutex);
  if (const std::string *slice = kept())
    return *slice;
  Expected<std::string> bitcode = cutSlice(name, target, machine);
  if (!bitcode)
    return bitcode.takeError();
  std::lock_guard lock(mutex);
  return slices[key] = std::move(*bitcode);
}

Error DeviceLibLinker::link(Module &module, const hsaco::Target &target,
                            TargetMachine &machine) {
  SmallVector<std::string> names;
  for (const Function &function : module)
    if (isLibraryCall(function))
      names.push_back(function.getName().str());

  for (const std::string &name : names) {
    Expected<StringRef> slice = findSlice(name, target, machine);
    if (!slice)
      return slice.takeError();
    if (!slice->empty())
      linkNeeded(module,
                 cantFail(openBitcode({*slice, name}, module.getContext())));
  }
  defineControlConstants(module, target);
  return Error::success();
}
