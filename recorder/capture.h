// The capture file, which every process of a run shares. src/cli/record/live-capture.ts lays out its start.
#pragma once
#include <stdbool.h>
#include <stdint.h>

// Characters in the header, each '1' or '0'.
typedef enum { SWITCH_OPEN, SWITCH_TRACE, SWITCH_COUNTERS } Switch;

// A stretch of the file that is one thread's alone: spaces and a last newline, until records replace them.
// It is mapped, so what is written there outlives the process with no flush.
typedef struct {
  char *start, *end;
  uint64_t offset;
} Chunk;

// Chunks grow, so that a thread with few events wastes little and a busy one seldom calls the kernel.
enum { FIRST_CHUNK_BYTES = 2 << 10, FULL_CHUNK_BYTES = 256 << 10 };

// False if there is no recording to join.
bool capture_attach(void);
bool capture_is_on(Switch which);
// False once the recording has ended, or has failed in this process.
bool capture_is_open(void);

// CLOCK_MONOTONIC, and the same as a record's `t`.
int64_t capture_clock(void);
int64_t capture_time_of(int64_t clock);
int64_t capture_now(void);

uint64_t capture_size(void);

// Adds a chunk of at least that size to the file's end. If that fails, so does this process's recording.
bool capture_extend(Chunk *chunk, uint64_t bytes);
void capture_release(Chunk *chunk);

// Ends the recording in this process alone, and says why in the file.
void capture_fail(const char *reason);
// For a forked child, which may fare better, or else must say so itself.
void capture_forget_failure(void);

// After a bus error at `address`: if that is in the header or `chunk`, puts plain memory there and fails.
bool capture_survive(const Chunk *chunk, const char *address);
