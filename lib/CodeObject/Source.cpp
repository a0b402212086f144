// Tells device code that is not compiled yet from other files.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "hsaco/CodeObject/Source.h"
#include "hsaco/CodeObject/Image.h"

using namespace llvm;
using namespace hsaco;

std::optional<StringRef> hsaco::findLine(StringRef text, StringRef words) {
  for (size_t at = text.find(words); at != StringRef::npos;
       at = text.find(words, at + 1))
    if (StringRef before = text.take_front(at).rtrim(" \t");
        before.empty() || before.back() == '\n')
      return text.drop_front(at + words.size()).split('\n').first.trim();
  return std::nullopt;
}

std::optional<SourceKind> hsaco::identifySource(StringRef bytes,
                                                StringRef fileName) {
  if (bytes.starts_with("BC\xc0\xde"))
    return SourceKind::Bitcode;
  if (isImage(bytes) || fileName.ends_with(".mlir"))
    return std::nullopt;
  if (fileName.ends_with(".ll"))
    return SourceKind::LlvmIr;
  if (fileName.ends_with(".s"))
    return SourceKind::Assembly;
  if (findLine(bytes, "define ") || findLine(bytes, "target triple"))
    return SourceKind::LlvmIr;
  if (findLine(bytes, ".amdgcn_target") || findLine(bytes, ".amdhsa_kernel"))
    return SourceKind::Assembly;
  return std::nullopt;
}
