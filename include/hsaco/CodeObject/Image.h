// Finds the code objects in whatever holds them.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_CODEOBJECT_IMAGE_H
#define HSACO_CODEOBJECT_IMAGE_H

#include "hsaco/CodeObject/Bundle.h"

namespace hsaco {

// An image is a code object, one or more bundles in a row, or a host program
// or library with a `.hip_fatbin` section. Its objects are visited one bundle
// at a time, so memory does not grow with the image.

/// Whether `bytes` starts like an image.
bool isImage(llvm::StringRef bytes);

/// Calls `visit` with the AMDGPU code objects of each bundle; a bare object is
/// a bundle of one entry with no id. Host entries and SPIR-V are left
/// out, and so are LLVM IR, bitcode and assembly unless `withSources`. Fails if
/// there is no object at all.
llvm::Error forEachBundle(
    llvm::StringRef image,
    llvm::function_ref<llvm::Error(llvm::ArrayRef<BundleEntry>)> visit,
    bool withSources = false);

/// None for a source whose entry names no chip.
llvm::Expected<std::optional<TargetId>> targetOfEntry(const BundleEntry &entry);

/// Calls `visit` with the object of each bundle that fits `device` best. If
/// none fits in any, the error names the image's targets and the device's.
llvm::Error
forEachObjectFor(const TargetId &device, llvm::StringRef image,
                 llvm::function_ref<llvm::Error(llvm::StringRef)> visit,
                 bool withSources = false);

/// The size of the code object, bundle or source at the start of `prefix`,
/// according to its headers or the NUL after a text. Fails if they reach past
/// what is readable.
llvm::Expected<uint64_t> measureImage(ReadablePrefix prefix);

} // namespace hsaco

#endif // HSACO_CODEOBJECT_IMAGE_H
