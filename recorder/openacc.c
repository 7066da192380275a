// OpenACC's profiling events, as ranges in an NVTX domain of their own.
#include <pthread.h>
#include <stdlib.h>

#include "definitions.h"
#include "events.h"
#include "openacc-abi.h"

typedef struct {
  int start;
  const char *name;
  uint32_t color;
} Kind;

static const Kind KINDS[] = {
    {ACC_DEVICE_INIT, "device init", 0xff8c8c8c}, {ACC_DEVICE_SHUTDOWN, "device shutdown", 0xff5f6b7a},
    {ACC_ENTER_DATA, "enter data", 0xff3fa7a0},   {ACC_EXIT_DATA, "exit data", 0xffb07aa1},
    {ACC_UPDATE, "update", 0xffd9b43b},           {ACC_COMPUTE_CONSTRUCT, "compute construct", 0xff4e79c7},
    {ACC_LAUNCH, "launch", 0xff7fb8e8},           {ACC_UPLOAD, "upload", 0xff59a14f},
    {ACC_DOWNLOAD, "download", 0xffe8893a},       {ACC_WAIT, "wait", 0xffd65759},
};
enum { KIND_COUNT = sizeof KINDS / sizeof *KINDS, NAME_BYTES_BESIDES_FUNCTION = 40, SHORT_NAME_BYTES = 256 };

// No kind nests in itself, which bounds the stack.
static __thread struct {
  Id domain;
  int depth;
  const Kind *kinds[KIND_COUNT];
} open_ranges;
static pthread_key_t thread_exit;

static void close_down_to(int depth) {
  for (; open_ranges.depth > depth; open_ranges.depth--) event_pop(open_ranges.domain);
}

static void close_at_thread_exit(void *unused) {
  (void)unused;
  close_down_to(0);
}

static __attribute__((destructor)) void close_at_exit(void) { close_down_to(0); }

// Keys are destroyed in the order of their making, and these ranges must close while the thread's stacks
// exist.
static __attribute__((constructor(101))) void watch_threads(void) {
  pthread_key_create(&thread_exit, close_at_thread_exit);
}

// Closes the open range of that kind, with any inside it whose end never came.
static bool close_range(const Kind *kind) {
  for (int depth = 0; depth < open_ranges.depth; depth++) {
    if (open_ranges.kinds[depth] != kind) continue;
    close_down_to(depth);
    return true;
  }
  return false;
}

static Source source_of(const AccProfile *profile) {
  if (profile->valid_bytes == ACC_WIDE_PROFILE_BYTES) {
    WARN_ONCE("OpenACC's files, functions and lines are in an unknown layout, and were left out.");
    return (Source){0};
  }
  if (profile->valid_bytes < (int)(offsetof(AccProfile, line) + sizeof profile->line)) return (Source){0};
  return (Source){narrow(profile->function), narrow(profile->file), profile->line};
}

static char *put_range_name(char *at, const Kind *kind, const Source *source) {
  at = stpcpy(at, kind->name);
  if (!source->function.bytes) return at;
  at = put_bytes(PUT(at, " ("), source->function.message.narrow, source->function.bytes);
  return PUT(source->line > 0 ? put_signed(PUT(at, ":"), source->line) : at, ")");
}

static void open_range(const Kind *kind, const AccProfile *profile) {
  // Not before the first event: every program that uses GCC's OpenMP loads this library too.
  if (!open_ranges.domain) {
    open_ranges.domain = define_domain(narrow("OpenACC"));
    pthread_setspecific(thread_exit, &open_ranges);
  }
  Source source = source_of(profile);
  size_t most_bytes = source.function.bytes + NAME_BYTES_BESIDES_FUNCTION;
  char short_name[SHORT_NAME_BYTES],
      *name = most_bytes <= sizeof short_name ? short_name : reallocate(NULL, most_bytes);
  if (!name) return;
  Text text = {MESSAGE_NARROW, {name}, (size_t)(put_range_name(name, kind, &source) - name)};
  EventAttributes attributes = {.color_type = COLOR_ARGB, .color = kind->color};
  event_push(&(Event){open_ranges.domain, text, &attributes, &source});
  open_ranges.kinds[open_ranges.depth++] = kind;
  if (name != short_name) free(name);
}

static void on_event(const AccProfile *profile, const void *event, const void *api) {
  (void)event, (void)api;
  for (const Kind *kind = KINDS; kind < KINDS + KIND_COUNT; kind++) {
    if (profile->event == kind->start) {
      close_range(kind);
      open_range(kind, profile);
    } else if (profile->event == kind->start + 1 && !close_range(kind)) {
      // An end with no start is kept, as a range of no length to speak of.
      open_range(kind, profile);
      close_range(kind);
    }
  }
}

EXPORT void acc_register_library(AccRegister subscribe, AccRegister unsubscribe, const void *lookup) {
  (void)unsubscribe, (void)lookup;
  if (!writer_start()) return;
  for (const Kind *kind = KINDS; kind < KINDS + KIND_COUNT; kind++) {
    subscribe(kind->start, on_event, ACC_REGISTER);
    subscribe(kind->start + 1, on_event, ACC_REGISTER);
  }
}
