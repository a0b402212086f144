// Holds diagnostics back, to show them once each and in a fixed order.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Diagnostics.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringMap.h"

using namespace mlir;

namespace hsaco {

static thread_local Messages *captured = nullptr;

MessageRouter::MessageRouter(MLIRContext *context)
    : handler(context, [](Diagnostic &diagnostic) {
        if (captured)
          captured->push_back(std::move(diagnostic));
        return success(captured != nullptr);
      }) {}

MessageCapture::MessageCapture(Messages &messages)
    : outer(std::exchange(captured, &messages)) {}

MessageCapture::~MessageCapture() { captured = outer; }

bool hasErrors(const Messages &messages) {
  return llvm::any_of(messages, [](const Diagnostic &message) {
    return message.getSeverity() == DiagnosticSeverity::Error;
  });
}

bool hasCapturedErrorAt(Location location) {
  return captured && llvm::any_of(*captured, [&](const Diagnostic &message) {
           return message.getSeverity() == DiagnosticSeverity::Error &&
                  message.getLocation() == location;
         });
}

void emitMessages(const Messages &messages) {
  // Unrolled code repeats one mistake hundreds of times.
  constexpr size_t mostOfOneText = 4;
  struct Places {
    DenseSet<Location> all;
    size_t shown = 0;
  };
  llvm::StringMap<Places> placesOfText;
  SmallVector<const Diagnostic *> distinct;
  for (const Diagnostic &message : messages) {
    std::string text = message.str();
    bool repeatsLast =
        !distinct.empty() &&
        distinct.back()->getLocation() == message.getLocation() &&
        StringRef(text).starts_with("LLVM Translation failed");
    if (!repeatsLast &&
        placesOfText[text].all.insert(message.getLocation()).second)
      distinct.push_back(&message);
  }

  for (const Diagnostic *message : distinct) {
    std::string text = message->str();
    Places &places = placesOfText[text];
    if (++places.shown > mostOfOneText)
      continue;
    Location location = message->getLocation();
    InFlightDiagnostic shown = location.getContext()->getDiagEngine().emit(
        location, message->getSeverity());
    shown << text;
    if (places.shown == mostOfOneText && places.all.size() > mostOfOneText)
      shown << " (also at " << places.all.size() - mostOfOneText
            << " more places)";
    for (const Diagnostic &note : message->getNotes())
      if (!StringRef(note.str()).starts_with("see current operation"))
        shown.attachNote(note.getLocation()) << note.str();
  }
}

LogicalResult withTidyDiagnostics(MLIRContext *context,
                                  function_ref<LogicalResult()> work) {
  if (captured)
    return work();
  Messages messages;
  bool isDone = false;
  {
    MessageRouter router(context);
    MessageCapture capture(messages);
    isDone = succeeded(work());
  }
  emitMessages(messages);
  return success(isDone);
}

void warnIfUnknown(Location location, StringRef what, StringRef name,
                   ArrayRef<StringRef> known) {
  StringRef nearest = *llvm::min_element(known, [&](StringRef a, StringRef b) {
    return name.edit_distance(a) < name.edit_distance(b);
  });
  if (nearest != name)
    emitWarning(location) << "the unknown " << what << " '" << name
                          << "' has no effect; did you mean '" << nearest
                          << "'?";
}

} // namespace hsaco
