// Submits launches, copies and events behind what they depend on.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Scheduler.h"
#include "Kernargs.h"
#include "hsaco/Target/Error.h"

#include <cstring>

using namespace llvm;
using namespace hsaco;

/// As many as HIP uses for one priority.
static constexpr size_t maxQueues = 4;
/// Each has a signal, and the driver has only 4096 that can interrupt.
static constexpr size_t maxCopies = 512;

static bool isOpen(const Marker &marker) {
  return marker.queue && marker.queue->openMarker().get() == &marker;
}

Error Scheduler::start(DeviceState &device, const DeviceOptions &options) {
  Lock lock(mutex);
  device.options = options;
  device.counters = {};
  device.checksOnlyExplicitOrder = false;
  // What a first launch and wait need is made now.
  SmallVector<MarkerRef, 4> spare(4);
  for (MarkerRef &marker : spare)
    if (Error error = pool.createMarker(device).moveInto(marker))
      return error;
  return chooseQueue(device, {}).takeError();
}

void Scheduler::shutDown() {
  worker.stop();
  pool.destroySignals();
}

void Scheduler::add(Frontier &frontier, const MarkerRef &given) {
  if (!given || is_contained(frontier, given))
    return;
  // `given` may be the queue's own reference, which closing moves.
  MarkerRef marker = given;
  // An open marker would go on to stand for its stream's later launches.
  if (isOpen(*marker))
    marker->queue->close();
  if (frontier.size() == frontier.capacity())
    erase_if(frontier, [](const MarkerRef &old) {
      return old->poll() && !old->isCancelled;
    });
  if (!marker->poll() || marker->isCancelled)
    frontier.push_back(marker);
}

void Scheduler::addAllWork(Frontier &frontier, DeviceState &device) {
  for (const std::unique_ptr<Queue> &queue : device.queues)
    add(frontier, queue->lastMarker());
  for (const Copy &copy : copies)
    if (copy.marker->device == &device &&
        (!copy.marker->hasSuccessor || copy.marker->isCancelled))
      add(frontier, copy.marker);
}

void Scheduler::orderWithDefaultStream(DeviceState &device,
                                       StreamState &stream) {
  if (&stream == &device.defaultStream) {
    if (std::exchange(device.hasOtherWork, false))
      addAllWork(stream.frontier, device);
    device.defaultVersion = ++lastDefaultVersion;
    return;
  }
  device.hasOtherWork = true;
  if (std::exchange(stream.defaultVersion, device.defaultVersion) !=
      device.defaultVersion)
    for (const MarkerRef &marker : device.defaultStream.frontier)
      add(stream.frontier, marker);
}

void Scheduler::orderClockWithDefaultStream(DeviceState &device,
                                            StreamState &stream) {
  if (!device.checksOnlyExplicitOrder)
    device.hazards->join(stream.clock, &stream == &device.defaultStream
                                           ? device.clock
                                           : device.defaultStream.clock);
}

/// Leaves in the stream's frontier just what its next operation must wait for.
Error Scheduler::prepare(DeviceState &device, StreamState &stream) {
  if (Error error = failureOf(device))
    return error;
  orderWithDefaultStream(device, stream);
  if (stream.frontier.size() == 1 && isOpen(*stream.frontier[0]))
    return Error::success();
  for (const MarkerRef &marker : stream.frontier) {
    if (marker->isCancelled && marker->device->hasFailed) {
      device.fail(formatv("the device failed: it waits for work of device {0}, "
                          "which has failed",
                          marker->device->agent.info.index));
      return failureOf(device);
    }
  }
  erase_if(stream.frontier,
           [](const MarkerRef &marker) { return marker->poll(); });
  return Error::success();
}

/// What a packet of `queue`, or without one a copy, must be made to wait for.
SmallVector<SignalRef, 4> Scheduler::signalsFor(DeviceState &device,
                                                const Frontier &frontier,
                                                const Queue *queue) {
  SmallVector<SignalRef, 4> signals;
  for (const MarkerRef &marker : frontier) {
    if (!marker->signal || (queue && marker->queue == queue))
      continue;
    signals.push_back(marker->signal);
    if (marker->device != &device)
      add(device.foreignMarkers, marker);
    else if (isOpen(*marker))
      marker->queue->close();
  }
  return signals;
}

Expected<Queue &> Scheduler::chooseQueue(DeviceState &device,
                                         const Frontier &frontier) {
  // Right behind one of its dependencies, work waits for nothing else.
  for (const MarkerRef &marker : frontier)
    if (marker->device == &device && marker->queue &&
        marker->queue->lastMarker() == marker)
      return *marker->queue;

  Queue *best = nullptr;
  uint64_t leastLoad = UINT64_MAX;
  for (const std::unique_ptr<Queue> &queue : device.queues)
    if (uint64_t load = queue->unfinishedPackets(); load < leastLoad)
      std::tie(best, leastLoad) = std::pair(queue.get(), load);
  if (leastLoad == 0 || device.queues.size() == maxQueues)
    return *best;
  Expected<std::unique_ptr<Queue>> created = Queue::create(device, pool);
  if (!created && !best)
    return created.takeError();
  if (!created) {
    consumeError(created.takeError());
    return *best;
  }
  device.addQueue(std::move(*created));
  return *device.queues.back();
}

/// Returns a queue that has waited for the stream's frontier, has room for
/// `kernel`, and whose open marker is the stream's new frontier.
Expected<Queue &> Scheduler::enterQueue(Lock &lock, DeviceState &device,
                                        StreamState &stream,
                                        const Kernel *kernel) {
  for (;;) {
    if (Error error = prepare(device, stream))
      return error;
    Frontier &frontier = stream.frontier;
    Expected<Queue &> queue = chooseQueue(device, frontier);
    if (!queue)
      return queue;
    if (!queue->hasRoom(frontier.size(), kernel)) {
      // An empty queue lacks room only for thousands of dependencies.
      auto [signal, limit] =
          queue->isEmpty() ? std::pair(frontier.back()->signal, int64_t(1))
                           : queue->halfway();
      if (Error error =
              block(lock, device, signal, limit, /*stopsAtFailure=*/true))
        return error;
      continue;
    }
    if (frontier.size() == 1 && frontier[0] == queue->openMarker())
      return queue;

    Expected<MarkerRef> marker = pool.createMarker(device);
    if (!marker)
      return marker.takeError();
    queue->begin(*marker);
    queue->waitFor(signalsFor(device, frontier, &*queue));
    for (const MarkerRef &awaited : frontier)
      awaited->hasSuccessor |= awaited->device == &device;
    frontier.assign(1, *marker);
    return queue;
  }
}

static bool usesFreedMemory(const Memory &memory, const Kernel &kernel,
                            const LaunchArguments &arguments) {
  for (auto [index, argument] : enumerate(kernel.kernargs.explicitArguments)) {
    uintptr_t address = 0;
    if (argument.kind == ArgumentKind::GlobalBuffer &&
        argument.size == sizeof(address))
      std::memcpy(&address, arguments.values[index], sizeof(address));
    if (address && memory.isBeingFreed(address))
      return true;
  }
  return false;
}

Error Scheduler::launch(DeviceState &device, StreamState &stream,
                        const LoadedKernel &loaded, const LaunchShape &shape,
                        const LaunchArguments &arguments, StringRef place) {
  const Kernel &kernel = *loaded.kernel;
  if (Error error =
          checkLaunch(kernel, *device.agent.info.target.chip, shape, arguments))
    return error;
  Lock lock(mutex);
  // So that the mistake faults, however long the free would have waited.
  if (!frees.empty() && usesFreedMemory(memory, kernel, arguments))
    completeFrees(lock, 0);
  Expected<Queue &> queue = enterQueue(lock, device, stream, &kernel);
  if (!queue)
    return queue.takeError();
  if (Error error = device.provideServices(kernel))
    return error;
  if (device.hazards) {
    orderClockWithDefaultStream(device, stream);
    device.hazards->addLaunch(stream.clock, *queue, kernel.name, place);
    device.hazards->join(device.clock, stream.clock);
  }
  queue->dispatch(
      kernel, [&](char *kernargs, hsa_kernel_dispatch_packet_t &packet) {
        packKernargs(kernargs, kernel, shape, arguments,
                     {memory, device.agent, queue->handle(),
                      device.hostcallBufferFor(kernel), device.heap.state()});
        packet.setup = shape.dimensionCount();
        packet.workgroup_size_x = shape.block[0];
        packet.workgroup_size_y = shape.block[1];
        packet.workgroup_size_z = shape.block[2];
        packet.grid_size_x = shape.grid[0] * shape.block[0];
        packet.grid_size_y = shape.grid[1] * shape.block[1];
        packet.grid_size_z = shape.grid[2] * shape.block[2];
        packet.private_segment_size = device.privateBytesFor(kernel, shape);
        packet.group_segment_size = totalLdsBytes(kernel, shape, arguments);
        packet.kernel_object = loaded.descriptor;
      });
  return Error::success();
}

Error Scheduler::prepareCopy(Lock &lock, DeviceState &device,
                             StreamState &stream) {
  while (!copies.empty() && copies.front().marker->poll())
    copies.pop_front();
  if (copies.size() >= maxCopies)
    retireCopies();
  while (copies.size() >= maxCopies)
    if (Error error = wait(lock, device, {copies[maxCopies / 2].marker}))
      return error;
  return prepare(device, stream);
}

Error Scheduler::submitCopy(
    DeviceState &device, StreamState &stream, Copy copy,
    function_ref<Error(std::vector<hsa_signal_t>, Marker &)> start) {
  if (Error error = pool.createMarker(device).moveInto(copy.marker))
    return error;
  append_range(copy.awaited, signalsFor(device, stream.frontier, nullptr));
  std::vector<hsa_signal_t> dependencies;
  for (const SignalRef &signal : copy.awaited)
    dependencies.push_back(signal->handle);
  if (Error error = start(std::move(dependencies), *copy.marker))
    return error;
  for (const MarkerRef &awaited : stream.frontier)
    awaited->hasSuccessor |= awaited->device == &device;
  stream.frontier.assign(1, copy.marker);
  copies.push_back(std::move(copy));
  return Error::success();
}

Error Scheduler::copyOnDevice(DeviceState &device, StreamState &stream,
                              CopyStarter start, std::shared_ptr<void> buffer) {
  Lock lock(mutex);
  if (Error error = prepareCopy(lock, device, stream))
    return error;
  ++device.counters.copies;
  ++device.counters.interrupts;
  return submitCopy(device, stream, {nullptr, {}, std::move(buffer), {}},
                    [&](std::vector<hsa_signal_t> signals, Marker &marker) {
                      return start(signals, marker.signal->handle);
                    });
}

Error Scheduler::copyOnHost(DeviceState &device, StreamState &stream,
                            std::function<void()> copy, HostRange written,
                            std::shared_ptr<void> buffer) {
  Lock lock(mutex);
  if (Error error = prepareCopy(lock, device, stream))
    return error;
  if (stream.frontier.empty()) {
    lock.unlock();
    copy();
    return Error::success();
  }
  return submitCopy(device, stream, {nullptr, {}, std::move(buffer), written},
                    [&](std::vector<hsa_signal_t> signals, Marker &marker) {
                      return worker.add({std::move(signals),
                                         marker.signal->handle,
                                         &marker.isCancelled, std::move(copy)});
                    });
}

bool Scheduler::willWrite(HostRange range) {
  Lock lock(mutex);
  return any_of(copies, [&](const Copy &copy) {
    return copy.written.start < range.end && range.start < copy.written.end &&
           !copy.marker->poll();
  });
}

void Scheduler::addAccesses(DeviceState &device, StreamState &stream,
                            StringRef name, StringRef place,
                            ArrayRef<Access> accesses) {
  Lock lock(mutex);
  orderClockWithDefaultStream(device, stream);
  device.hazards->addTransfer(stream.clock, device, name, place, accesses);
  device.hazards->join(device.clock, stream.clock);
}

Error Scheduler::free(DeviceState &device, StreamState &stream, void *address,
                      StringRef place, bool blocks) {
  if (!address)
    return Error::success();
  Expected<Memory::Allocation> allocation = memory.beginFree(address);
  if (!allocation)
    return allocation.takeError();
  if (device.hazards)
    addAccesses(device, stream, "free", place,
                Access{reinterpret_cast<uintptr_t>(address), allocation->size,
                       HSACO_EMULATOR_WRITE});
  Lock lock(mutex);
  stopFailedDevices();
  Frontier users;
  for (DeviceState &user : devices)
    if (&user == &device || &user.agent == allocation->owner ||
        allocation->isShared)
      addAllWork(users, user);
  if (!blocks && !users.empty()) {
    frees.push_back({std::move(users), address, allocation->size});
    pendingFreeBytes += allocation->size;
    return Error::success();
  }
  drain(lock, std::move(users));
  if (blocks && device.hazards)
    device.hazards->joinHost(stream.clock);
  return memory.finishFree(address);
}

Error Scheduler::record(DeviceState &device, StreamState &stream,
                        EventState &event) {
  Lock lock(mutex);
  if (Error error = prepare(device, stream))
    return error;
  if (device.hazards) {
    orderClockWithDefaultStream(device, stream);
    event.clock = stream.clock;
  }
  if (stream.frontier.empty()) {
    event.marker = nullptr;
    return hsa.check(hsa.hsa_system_get_info(HSA_SYSTEM_INFO_TIMESTAMP,
                                             &event.timestamp.emplace()),
                     "read the time");
  }
  Expected<Queue &> queue = enterQueue(lock, device, stream, nullptr);
  if (!queue)
    return queue.takeError();
  event.marker = queue->openMarker();
  event.marker->isTimed = true;
  event.timestamp.reset();
  queue->close();
  return Error::success();
}

void Scheduler::addDependency(StreamState &stream, const EventState &event) {
  Lock lock(mutex);
  add(stream.frontier, event.marker);
  if (HazardChecker *hazards = devices.front().hazards)
    hazards->join(stream.clock, event.clock);
}

void Scheduler::addDependency(StreamState &stream, StreamState &other) {
  if (&stream == &other)
    return;
  Lock lock(mutex);
  for (const MarkerRef &marker : other.frontier)
    add(stream.frontier, marker);
  if (HazardChecker *hazards = devices.front().hazards)
    hazards->join(stream.clock, other.clock);
}

bool Scheduler::isLikeNew(StreamState &stream) {
  Lock lock(mutex);
  Frontier unfinished;
  for (const MarkerRef &marker : stream.frontier)
    add(unfinished, marker);
  HazardChecker *hazards = devices.front().hazards;
  return unfinished.empty() &&
         (!hazards || hazards->isBehindHost(stream.clock));
}
