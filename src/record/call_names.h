/* Expands NAMED(name) for each row of calls.def. It may be included several times. */
#define CALL(version, name, ...) NAMED(name)
#define DEFINES(version, name, ...) NAMED(name)
#define POLL(version, name, ...) NAMED(name)
#define OPAQUE(name, ...) NAMED(name)
#define OWN(name) NAMED(name)
#include "record/calls.def"
#undef CALL
#undef DEFINES
#undef POLL
#undef OPAQUE
#undef OWN
#undef NAMED
