// The part of OpenACC's profiling interface that a tool needs. The tests check it against GCC's header.
#pragma once
#include <stddef.h>

// Each start event's end is the next number.
enum {
  ACC_DEVICE_INIT = 1,
  ACC_DEVICE_SHUTDOWN = 3,
  ACC_ENTER_DATA = 10,
  ACC_EXIT_DATA = 12,
  ACC_UPDATE = 14,
  ACC_COMPUTE_CONSTRUCT = 16,
  ACC_LAUNCH = 18,
  ACC_UPLOAD = 20,
  ACC_DOWNLOAD = 22,
  ACC_WAIT = 24,
};
enum { ACC_REGISTER = 0 };

typedef struct {
  int event, valid_bytes, version, device_type, device_number, thread;
  long async, async_queue;
  const char *file, *function;
  int line;
} AccProfile;

// The width of `device_type` is the vendor's choice. With 64 bits, as Cray's is reported to have, the later
// fields move and `valid_bytes` is this.
enum { ACC_WIDE_PROFILE_BYTES = 80 };

typedef void (*AccCallback)(const AccProfile *profile, const void *event, const void *api);
typedef void (*AccRegister)(int event, AccCallback callback, int action);
