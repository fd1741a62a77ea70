#include "export/staging.h"

#include "base/ending.h"
#include "base/memory.h"
#include "base/text.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/xattr.h>
#include <unistd.h>

#define ACCESS_ACL "system.posix_acl_access"

static const char *current;

/* It allocates nothing, since it runs in signal handlers.
 * NOLINTNEXTLINE(misc-no-recursion) */
static void remove_folder(int parent, const char *name)
{
    _Alignas(struct dirent64) char entries[4096];
    int folder = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (folder < 0)
        return;
    for (long size; (size = syscall(SYS_getdents64, folder, entries, sizeof entries)) > 0;) {
        for (long at = 0; at < size; at += ((struct dirent64 *)(entries + at))->d_reclen) {
            const char *entry = entries + at + offsetof(struct dirent64, d_name);
            if (strcmp(entry, ".") != 0 && strcmp(entry, "..") != 0 &&
                unlinkat(folder, entry, 0) != 0)
                remove_folder(folder, entry);
        }
    }
    close(folder);
    unlinkat(parent, name, AT_REMOVEDIR);
}

static void remove_current(void)
{
    remove_folder(AT_FDCWD, current);
}

char *staging_new(const char *beside)
{
    char *folder = text_printf("%.*s.ranklane-XXXXXX", (int)(basename(beside) - beside), beside);
    sigset_t before = ending_hold();
    current = mkdtemp(folder);
    ending_set_undo(LEFTOVER_FILES, current ? remove_current : NULL);
    ending_release(&before);
    if (current)
        return folder;
    memory_free(folder);
    return NULL;
}

void staging_remove(char *folder)
{
    if (!folder)
        return;
    remove_current();
    ending_set_undo(LEFTOVER_FILES, NULL);
    memory_free(folder);
}

/* A new file may have inherited an ACL that the old one lacks. */
static bool copy_acl(int file, const char *replaced)
{
    char *acl = memory_resized(NULL, XATTR_SIZE_MAX, 1);
    ssize_t size = getxattr(replaced, ACCESS_ACL, acl, XATTR_SIZE_MAX);
    bool is_copied =
        size > 0 ? fsetxattr(file, ACCESS_ACL, acl, (size_t)size, 0) == 0
                 : fremovexattr(file, ACCESS_ACL) == 0 || errno == ENODATA || errno == ENOTSUP;
    memory_free(acl);
    return is_copied;
}

/* Only root can keep another's ownership. Where we cannot keep the group either, ours gets no more
 * than everybody had. */
static bool copy_access(int file, const char *replaced)
{
    struct stat old;
    if (!replaced || stat(replaced, &old) != 0)
        return true;
    mode_t mode = old.st_mode & (S_ISDIR(old.st_mode) ? ALLPERMS : ACCESSPERMS);
    if (fchown(file, old.st_uid, old.st_gid) != 0 && fchown(file, (uid_t)-1, old.st_gid) != 0)
        mode &= ~(mode_t)S_IRWXG | (mode & S_IRWXO) << 3;
    /* A file system without modes, such as FAT, refuses them with EPERM. */
    return copy_acl(file, replaced) && (fchmod(file, mode) == 0 || errno == EPERM);
}

void staging_begin_writing(const char *path)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return;
    sync_file_range(file, 0, 0, SYNC_FILE_RANGE_WRITE);
    close(file);
}

bool staging_seal(const char *path, const char *replaced)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    bool is_sealed = copy_access(file, replaced) && (fsync(file) == 0 || errno == EINVAL);
    int failure = errno;
    close(file);
    errno = failure;
    return is_sealed;
}

/* The file is whole under either name by now, so a failure here loses nothing. */
void staging_sync_parent(const char *path)
{
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s.", (int)(basename(path) - path), path);
    staging_seal(folder, NULL);
}
