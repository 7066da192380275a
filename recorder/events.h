// Marks and ranges. A range's end is written if and only if its start was, so a pause unbalances nothing.
#pragma once
#include "writer.h"

typedef struct {
  Id domain;
  Text name;
  const EventAttributes *attributes;  // Category, colour and payload; may be null
  const struct Source *source;        // May be null
} Event;

typedef struct Source {
  Text function, file;
  int line;
} Source;

void event_mark(const Event *event);

// Both return the range's level in its thread and domain, from 0; or -1 if there is no such range.
int event_push(const Event *event);
int event_pop(Id domain);

Id event_start(const Event *event);
void event_end(Id range);
