// Streams and events, over the scheduler.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "hsaco/Runtime/Stream.h"
#include "Transfer.h"
#include "hsaco/Target/Error.h"

#include "llvm/Support/BuryPointer.h"

using namespace llvm;
using namespace hsaco;

/// Markers may be let go only under the scheduler's lock.
template <typename State>
static void destroy(SystemState &system, std::unique_ptr<State> &state) {
  if (system.isForked)
    return BuryPointer(std::move(state));
  std::lock_guard guard(system.scheduler.mutex);
  state.reset();
}

static Error checkSameSystem(const SystemState &own, const SystemState &other) {
  return &own == &other ? Error::success()
                        : makeError("the event's or stream's device is closed");
}

Stream::Stream(Device &device)
    : owner(device.shared_from_this()),
      ownState(std::make_unique<StreamState>()), state(*ownState) {}

Stream::Stream(Device &device, StreamState &state)
    : owner(device.shared_from_this()), state(state) {}

std::unique_ptr<Stream> Stream::defaultOf(Device &device) {
  return std::unique_ptr<Stream>(
      new Stream(device, device.state.defaultStream));
}

Stream::~Stream() { destroy(*owner->system, ownState); }

Error Stream::launch(const LoadedKernel &kernel, const LaunchShape &shape,
                     const LaunchArguments &arguments, StringRef place) {
  return owner->launchOn(state, kernel, shape, arguments, place);
}

Error Stream::copy(void *to, const void *from, uint64_t size, StringRef place) {
  return copy({to, {}}, {from, {}}, {}, size, place);
}

Error Stream::copy(StridedRange to, StridedRange from, ArrayRef<int64_t> sizes,
                   uint64_t elementBytes, StringRef place) {
  if (Error error = owner->checkOpen())
    return error;
  Expected<CopyLayout> layout =
      CopyLayout::create(sizes, to.strides, from.strides, elementBytes);
  if (!layout)
    return layout.takeError();
  return Transfer(*owner->system, owner->state, state, place)
      .copy(to.first, from.first, *layout);
}

Error Stream::fill(void *to, StringRef element, uint64_t count,
                   StringRef place) {
  int64_t stride = element.size(), size = std::min<uint64_t>(count, INT64_MAX);
  return fill({to, stride}, size, element, place);
}

Error Stream::fill(StridedRange to, ArrayRef<int64_t> sizes, StringRef element,
                   StringRef place) {
  if (Error error = owner->checkOpen())
    return error;
  Expected<CopyLayout> layout =
      CopyLayout::create(sizes, to.strides, to.strides, element.size());
  if (!layout)
    return layout.takeError();
  return Transfer(*owner->system, owner->state, state, place)
      .fill(to.first, element, *layout);
}

Error Stream::free(void *address, StringRef place) {
  if (Error error = owner->checkOpen())
    return error;
  return owner->system->scheduler.free(owner->state, state, address, place,
                                       /*blocks=*/false);
}

Error Stream::record(Event &event) {
  if (Error error = owner->checkOpen())
    return error;
  if (Error error = checkSameSystem(*owner->system, *event.owner->system))
    return error;
  return owner->system->scheduler.record(owner->state, state, *event.state);
}

Error Stream::wait(const Event &event) {
  if (Error error = owner->checkOpen())
    return error;
  if (Error error = checkSameSystem(*owner->system, *event.owner->system))
    return error;
  owner->system->scheduler.addDependency(state, *event.state);
  return Error::success();
}

Error Stream::wait(Stream &other) {
  if (Error error = owner->checkOpen())
    return error;
  if (Error error = checkSameSystem(*owner->system, *other.owner->system))
    return error;
  owner->system->scheduler.addDependency(state, other.state);
  return Error::success();
}

Error Stream::synchronize() {
  if (Error error = owner->checkOpen())
    return error;
  return owner->system->scheduler.finish(owner->state, state, /*blocks=*/true)
      .takeError();
}

Expected<bool> Stream::isDone() {
  if (Error error = owner->checkOpen())
    return error;
  return owner->system->scheduler.finish(owner->state, state, /*blocks=*/false);
}

bool Stream::isLikeNew() {
  return !errorToBool(owner->checkOpen()) &&
         owner->system->scheduler.isLikeNew(state);
}

Event::Event(Device &device)
    : owner(device.shared_from_this()), state(std::make_unique<EventState>()) {}

Event::~Event() { destroy(*owner->system, state); }

Error Event::synchronize() {
  if (Error error = owner->checkOpen())
    return error;
  return owner->system->scheduler.finish(*state, /*blocks=*/true).takeError();
}

Expected<bool> Event::isDone() {
  if (Error error = owner->checkOpen())
    return error;
  return owner->system->scheduler.finish(*state, /*blocks=*/false);
}

Expected<double> Event::millisecondsBetween(Event &start, Event &end) {
  SmallVector<int64_t, 2> ticks;
  for (Event *event : {&start, &end}) {
    Expected<bool> isDone = event->isDone();
    if (!isDone)
      return isDone.takeError();
    std::lock_guard guard(event->owner->system->scheduler.mutex);
    const EventState &state = *event->state;
    if (!*isDone || (!state.marker && !state.timestamp))
      return makeError("cannot time an event that {0}",
                       *isDone ? "was never recorded" : "is not done yet");
    ticks.push_back(state.marker ? state.marker->timestamp : *state.timestamp);
  }
  return double(ticks[1] - ticks[0]) /
         start.owner->state.agent.ticksPerMillisecond;
}
