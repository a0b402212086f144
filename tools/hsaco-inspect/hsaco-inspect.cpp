// Lists and validates the code objects in a file.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Common/CommandLine.h"
#include "hsaco/CodeObject/Image.h"
#include "hsaco/CodeObject/Listing.h"
#include "hsaco/Target/Error.h"

using namespace llvm;
using namespace hsaco;

static constexpr char help[] = R"(
Usage: hsaco-inspect FILE [--json] [--kernel=TEXT]

Lists the AMDGPU code objects in FILE and checks them. For each kernel it shows
the kernarg layout, registers, spills, LDS, scratch, occupancy, whether it needs
hostcall, and every problem found. No GPU is needed.

FILE is a code object (.hsaco, .co, or an unlinked .o), an offload bundle, plain
or compressed, or a HIP program or library. '-' is standard input.

  --json         Print JSON for scripts
  --kernel=TEXT  List only the kernels whose name contains TEXT
  --version      Print the version

The exit status is 1 if any object has an error that a loader would refuse.

Example:
  hsaco-inspect saxpy.hsaco --json | jq '.objects[].kernels[].vgprs'
)";

static cl::opt<std::string> inputPath(cl::Positional, cl::desc("FILE"));
static cl::opt<bool> asJson("json", cl::desc("Print JSON"));
static cl::opt<std::string> kernelFilter("kernel",
                                         cl::desc("Part of a kernel's name"));

namespace {
class Inspector {
public:
  Error run(StringRef image);

private:
  Error inspect(const BundleEntry &entry);
  void addFailure(const Twine &place, Error error);

  /// Made for the first object, so that a refused file prints nothing.
  std::unique_ptr<Listing> listing;
  uint64_t bundleCount = 0, failureCount = 0;
  Error failures = Error::success();
};
} // namespace

static constexpr uint64_t maxReportedFailures = 10;

void Inspector::addFailure(const Twine &place, Error error) {
  std::string reason = toString(std::move(error));
  if (++failureCount <= maxReportedFailures)
    failures = joinErrors(std::move(failures),
                          makeError("{0}{1}: {2}", inputPath, place, reason));
}

Error Inspector::inspect(const BundleEntry &entry) {
  Expected<InspectedObject> read = InspectedObject::read(entry, bundleCount);
  if (!read)
    return read.takeError();
  InspectedObject &object = *read;
  Error verdict = object.code.checkLoadable();
  erase_if(object.code.kernels, [](const Kernel &kernel) {
    return !StringRef(kernel.name).contains(kernelFilter);
  });
  if (kernelFilter.empty() || !object.code.kernels.empty()) {
    if (!listing)
      listing = (asJson ? makeJsonListing : makeTextListing)(outs());
    listing->add(object);
  }
  return verdict;
}

Error Inspector::run(StringRef image) {
  auto inspectBundle = [&](ArrayRef<BundleEntry> entries) {
    for (const BundleEntry &entry : entries)
      if (Error error = outs().has_error() ? Error::success() : inspect(entry))
        addFailure(entry.id.empty()
                       ? ""
                       : formatv(", bundle {0}, entry {1}", bundleCount,
                                 entry.id.take_front(128))
                             .str(),
                   std::move(error));
    ++bundleCount;
    return Error::success();
  };
  if (Error error = forEachBundle(image, inspectBundle))
    addFailure("", std::move(error));
  if (!listing && !failureCount)
    addFailure("", makeError("no kernel's name contains '{0}'", kernelFilter));
  listing.reset();
  if (failureCount <= maxReportedFailures)
    return std::move(failures);
  return joinErrors(std::move(failures),
                    makeError("{0} more objects are refused",
                              failureCount - maxReportedFailures));
}

static Error run() {
  Expected<std::unique_ptr<MemoryBuffer>> file = readInput(inputPath);
  if (!file)
    return file.takeError();
  return Inspector().run((*file)->getBuffer());
}

int main(int argc, char **argv) {
  parseCommandLine(argc, argv, help);
  CrashMessage onCrash("internal error");
  return finishTool(run());
}
