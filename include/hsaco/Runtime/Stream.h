// Streams of work that may overlap, and the events that order them.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_RUNTIME_STREAM_H
#define HSACO_RUNTIME_STREAM_H

#include "hsaco/Runtime/Device.h"

namespace hsaco {

class Event;
struct EventState;

/// Elements in memory. The strides are in bytes, and may be negative.
struct StridedRange {
  const void *first;
  llvm::ArrayRef<int64_t> strides;
};

/// Its work runs in order, and no call but `synchronize` waits for it. A stream
/// owns no HSA resource, so it is cheap, and work goes on when it is destroyed.
/// Safe to call from many threads.
class Stream {
public:
  explicit Stream(Device &device);
  /// A handle for the stream that `Device`'s own functions use.
  static std::unique_ptr<Stream> defaultOf(Device &device);
  Stream(const Stream &) = delete;
  ~Stream();

  Device &device() const { return *owner; }
  bool isDefault() const { return !ownState; }

  /// `place` is the operation's source line, for reports.
  llvm::Error launch(const LoadedKernel &kernel, const LaunchShape &shape,
                     const LaunchArguments &arguments,
                     llvm::StringRef place = "");
  /// Host memory that is written must stay until the stream has got there.
  llvm::Error copy(void *to, const void *from, uint64_t size,
                   llvm::StringRef place = "");
  llvm::Error copy(StridedRange to, StridedRange from,
                   llvm::ArrayRef<int64_t> sizes, uint64_t elementBytes,
                   llvm::StringRef place = "");
  /// Writes `count` copies of the bytes of `element`.
  llvm::Error fill(void *to, llvm::StringRef element, uint64_t count,
                   llvm::StringRef place = "");
  llvm::Error fill(StridedRange to, llvm::ArrayRef<int64_t> sizes,
                   llvm::StringRef element, llvm::StringRef place = "");
  /// Frees an allocation once all work so far has finished.
  llvm::Error free(void *address, llvm::StringRef place = "");

  /// Makes `event` stand for this stream's work so far.
  llvm::Error record(Event &event);
  /// Later work waits for what `event` stands for now, or for what `other` has
  /// been given so far. Either may be of another device.
  llvm::Error wait(const Event &event);
  llvm::Error wait(Stream &other);
  llvm::Error synchronize();
  llvm::Expected<bool> isDone();
  /// Whether a new stream would behave just as this one.
  bool isLikeNew();

private:
  Stream(Device &device, StreamState &state);

  const std::shared_ptr<Device> owner;
  std::unique_ptr<StreamState> ownState;
  StreamState &state;
};

/// A point in a stream. One that was never recorded is done.
class Event {
public:
  explicit Event(Device &device);
  ~Event();

  llvm::Error synchronize();
  llvm::Expected<bool> isDone();
  /// Fails unless both were recorded and are done.
  static llvm::Expected<double> millisecondsBetween(Event &start, Event &end);

private:
  friend class Stream;

  const std::shared_ptr<Device> owner;
  std::unique_ptr<EventState> state;
};

} // namespace hsaco

#endif // HSACO_RUNTIME_STREAM_H
