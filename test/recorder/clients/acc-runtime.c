// Plays an OpenACC runtime, for what GCC's never sends without a GPU: `+wait` is a start and `-wait` an end.
#ifdef WIDE_DEVICE
#include <openacc.h>
#define acc_device_t long
#endif
#include <acc_prof.h>
#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "../../../recorder/openacc-abi.h"
#include "same.h"

SAME(ACC_REGISTER, acc_reg);
SAME_FIELD(AccProfile, event, acc_prof_info, event_type);
SAME_FIELD(AccProfile, valid_bytes, acc_prof_info, valid_bytes);
#ifndef WIDE_DEVICE
SAME_FIELD(AccProfile, file, acc_prof_info, src_file);
SAME_FIELD(AccProfile, function, acc_prof_info, func_name);
SAME_FIELD(AccProfile, line, acc_prof_info, line_no);
#endif

#define KIND(name) {#name, acc_ev_##name##_start, acc_ev_##name##_end}
static const struct {
  const char *name;
  acc_event_t start, end;
} KINDS[] = {KIND(device_init),      KIND(device_shutdown),
             KIND(enter_data),       KIND(exit_data),
             KIND(update),           KIND(compute_construct),
             KIND(enqueue_launch),   KIND(enqueue_upload),
             KIND(enqueue_download), KIND(wait)};

static acc_prof_callback callbacks[acc_ev_last];

static void subscribe(acc_event_t event, acc_prof_callback callback, acc_register_t action) {
  if (action == acc_reg) callbacks[event] = callback;
}

static void *send(void *events) {
  for (char **event = events; *event; event++) {
    int kind = 0;
    while (strcmp(KINDS[kind].name, *event + 1) != 0) kind++;
    acc_prof_info info = {**event == '+' ? KINDS[kind].start : KINDS[kind].end, sizeof info,
                          .async_queue = -1, .src_file = "solver.f90", .func_name = "solve", .line_no = 42};
    callbacks[info.event_type](&info, &(acc_event_info){info.event_type}, &(acc_api_info){0});
  }
  return NULL;
}

// Sends the events from a thread that ends, then from the main one.
int main(int count, char **args) {
  __typeof__(&acc_register_library) start =
      dlsym(dlopen(getenv("ACC_PROFLIB"), RTLD_NOW), "acc_register_library");
  start(subscribe, NULL, NULL);
  pthread_t thread;
  pthread_create(&thread, NULL, send, args + 1);
  pthread_join(thread, NULL);
  send(args + 1);
  return count < 2;
}
