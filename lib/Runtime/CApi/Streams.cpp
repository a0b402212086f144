// The C API for streams and events.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Handles.h"

using namespace llvm;
using namespace hsaco;

struct hsaco_event {
  Event event;
};

static Error store(Expected<bool> answer, int &result) {
  if (answer)
    result = *answer;
  return answer.takeError();
}

hsaco_error *hsaco_stream_create(hsaco_device *device, hsaco_stream **stream) {
  return guarded(__func__, {device, stream}, [&] {
    *stream = new hsaco_stream{std::make_unique<Stream>(device->get())};
    return Error::success();
  });
}

void hsaco_stream_destroy(hsaco_stream *stream) {
  if (stream && !stream->stream->isDefault())
    delete stream;
}

hsaco_stream *hsaco_device_default_stream(hsaco_device *device) {
  return device ? &device->defaultStream : nullptr;
}

hsaco_error *hsaco_stream_synchronize(hsaco_stream *stream) {
  return guarded(__func__, {stream}, [&] {
    return stream->run([&](Stream &own) { return own.synchronize(); });
  });
}

hsaco_error *hsaco_stream_is_done(hsaco_stream *stream, int *isDone) {
  return guarded(__func__, {stream, isDone},
                 [&] { return store(stream->stream->isDone(), *isDone); });
}

hsaco_error *hsaco_stream_copy(hsaco_stream *stream, void *to, const void *from,
                               size_t size) {
  return guarded(__func__, {stream}, [&] {
    return stream->run([&](Stream &own) { return own.copy(to, from, size); });
  });
}

hsaco_error *hsaco_stream_copy_strided(hsaco_stream *stream, void *to,
                                       const int64_t *toStrides,
                                       const void *from,
                                       const int64_t *fromStrides, size_t rank,
                                       const int64_t *sizes,
                                       size_t elementBytes) {
  if (rank == 0)
    return hsaco_stream_copy(stream, to, from, elementBytes);
  return guarded(__func__, {stream, toStrides, fromStrides, sizes}, [&] {
    return stream->run([&](Stream &own) {
      return own.copy({to, {toStrides, rank}}, {from, {fromStrides, rank}},
                      {sizes, rank}, elementBytes);
    });
  });
}

hsaco_error *hsaco_stream_fill(hsaco_stream *stream, void *to,
                               const void *element, size_t elementBytes,
                               size_t count) {
  return guarded(__func__, {stream, element}, [&] {
    return stream->run([&](Stream &own) {
      return own.fill(to, {static_cast<const char *>(element), elementBytes},
                      count);
    });
  });
}

hsaco_error *hsaco_stream_free(hsaco_stream *stream, void *address) {
  return guarded(__func__, {stream}, [&] {
    return stream->run([&](Stream &own) { return own.free(address); });
  });
}

hsaco_error *hsaco_event_create(hsaco_device *device, hsaco_event **event) {
  return guarded(__func__, {device, event}, [&] {
    *event = new hsaco_event{Event(device->get())};
    return Error::success();
  });
}

void hsaco_event_destroy(hsaco_event *event) { delete event; }

hsaco_error *hsaco_event_record(hsaco_event *event, hsaco_stream *stream) {
  return guarded(__func__, {event, stream}, [&] {
    return stream->run([&](Stream &own) { return own.record(event->event); });
  });
}

hsaco_error *hsaco_stream_wait_event(hsaco_stream *stream, hsaco_event *event) {
  return guarded(__func__, {stream, event}, [&] {
    return stream->run([&](Stream &own) { return own.wait(event->event); });
  });
}

hsaco_error *hsaco_event_synchronize(hsaco_event *event) {
  return guarded(__func__, {event}, [&] { return event->event.synchronize(); });
}

hsaco_error *hsaco_event_is_done(hsaco_event *event, int *isDone) {
  return guarded(__func__, {event, isDone},
                 [&] { return store(event->event.isDone(), *isDone); });
}

hsaco_error *hsaco_event_elapsed(hsaco_event *start, hsaco_event *end,
                                 double *milliseconds) {
  return guarded(__func__, {start, end, milliseconds}, [&] {
    return Event::millisecondsBetween(start->event, end->event)
        .moveInto(*milliseconds);
  });
}
