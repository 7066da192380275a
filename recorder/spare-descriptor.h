// Lets the recorder open its file in a process that has used up its descriptors.
#pragma once

// Runs `work` in this process's memory, but with a copy of its descriptors in which one is free. Does nothing
// if the system allows no further task.
void run_with_spare_descriptor(void (*work)(void *), void *argument);
