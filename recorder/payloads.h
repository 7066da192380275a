// An event's name, which is all that is read of its structured payloads.
#pragma once
#include "writer.h"

// The last name among the payloads, as NVTX prescribes; or `otherwise`.
Text name_in_payloads(Id domain, const PayloadData *payloads, size_t count, Text otherwise);

void warn_of_structured_payloads(void);
