// Decides which files a compilation makes, and writes them.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Outputs.h"

#include "hsaco/Backend/Files.h"
#include "hsaco/CodeObject/Bundle.h"
#include "hsaco/Conversion/Compile.h"
#include "hsaco/Target/Error.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace hsaco;

namespace {
struct OutputFile {
  std::string path, contents;
};
} // namespace

/// A bundle's entries and the names of text files tell only target ids apart.
static SmallVector<BundledObject> onePerTarget(const CompiledModule &module) {
  SmallVector<BundledObject> objects;
  for (const CompiledObject &object : module.objects) {
    const TargetId &id = object.target.id();
    if (none_of(objects,
                [&](const BundledObject &other) { return other.target == id; }))
      objects.push_back({id, object.bytes});
    else
      WithColor::warning() << "module '" << module.name
                           << "' has several targets for " << id.str()
                           << "; only the first is written\n";
  }
  return objects;
}

static std::vector<OutputFile> planFiles(ArrayRef<CompiledModule> modules,
                                         const OutputOptions &options) {
  std::vector<OutputFile> files;
  for (const CompiledModule &module : modules) {
    std::string stem = options.folder + "/" + safeFileName(module.name);
    SmallVector<BundledObject> objects = onePerTarget(module);
    if (options.kind == OutputKind::Hsaco) {
      files.push_back({stem + ".hsaco", objects.size() == 1
                                            ? objects.front().bytes.str()
                                            : writeBundle(objects)});
      continue;
    }
    const char *extension = options.kind == OutputKind::LlvmIr    ? ".ll"
                            : options.kind == OutputKind::Bitcode ? ".bc"
                                                                  : ".s";
    for (const BundledObject &object : objects) {
      std::string chip =
          objects.size() > 1 ? "." + safeFileName(object.target.str()) : "";
      files.push_back({stem + chip + extension, object.bytes.str()});
    }
  }
  return files;
}

static std::string escapeForMake(StringRef path) {
  // Build tools disagree on what a relative path is relative to.
  SmallString<128> absolute(path);
  (void)sys::fs::make_absolute(absolute);
  std::string escaped;
  for (char c : absolute) {
    if (c == ' ' || c == '#' || c == ':')
      escaped += '\\';
    escaped.append(c == '$' ? 2 : 1, c);
  }
  return escaped;
}

static std::string makeRule(ArrayRef<OutputFile> files,
                            ArrayRef<std::string> inputs) {
  std::string rule = join(map_range(files,
                                    [](const OutputFile &file) {
                                      return escapeForMake(file.path);
                                    }),
                          " ") +
                     ":";
  for (const std::string &input : inputs)
    rule += " " + escapeForMake(input);
  return rule + "\n";
}

Error hsaco::writeOutputs(ArrayRef<CompiledModule> modules,
                          const OutputOptions &options) {
  std::vector<OutputFile> files = planFiles(modules, options);
  if (options.folder.empty()) {
    if (modules.size() > 1)
      return makeError(
          "the input has {0} GPU modules ('{1}', '{2}'{3}); give --output-dir "
          "for a file each, or pick one with --module",
          modules.size(), modules[0].name, modules[1].name,
          modules.size() > 2 ? ", ..." : "");
    if (files.size() > 1)
      return makeError(
          "code for {0} chips does not fit in one file; give --output-dir",
          files.size());
    files.front().path = options.file.empty() ? "-" : options.file;
  }

  if (!options.depfile.empty())
    files.push_back({options.depfile, makeRule(files, options.inputs)});
  StringSet<> paths;
  for (const OutputFile &file : files) {
    if (!paths.insert(file.path).second)
      return makeError(
          "two outputs would both be '{0}'; give each module its own name",
          file.path);
    if (any_of(options.inputs, [&](const std::string &input) {
          return sys::fs::equivalent(input, file.path);
        }))
      return makeError("the output '{0}' would overwrite an input", file.path);
  }

  if (!options.folder.empty())
    if (std::error_code error = sys::fs::create_directories(options.folder))
      return makeError("cannot make the folder '{0}': {1}", options.folder,
                       error.message());
  for (const OutputFile &file : files)
    if (Error error = writeFile(file.path, file.contents))
      return error;
  return Error::success();
}
