/* Things are numbered densely from 0 with 32-bit ids. */
#pragma once

#include <stdint.h>

#define NO_ID UINT32_MAX
