/* pj_dump refuses a key that comes twice, so later ones become key~2, key~3 and so on. */
#pragma once

#include "export/paje/writer.h"

/* Call once the containers have their aliases. */
void link_keys_make_unique(struct writer *writer, size_t link_count);

/* A link from a format without keys gets its number. It lasts until the writer's scratch is used.
 */
const char *link_keys_spell(struct writer *writer, uint32_t link);
