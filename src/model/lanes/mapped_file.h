#pragma once
struct mapped_file;
static inline void mapped_file_close(struct mapped_file *f)
{
    (void)f;
}
