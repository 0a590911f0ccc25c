#include "support/descriptor.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <cerrno>
#include <system_error>

#include "support/error.hpp"

namespace gpugate::inline support {
namespace {

bool take_lock(const Descriptor& file, int kind) {
  // On a file system without locks, waiting would never end.
  return flock(file.number(), kind | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

}  // namespace

FileLock::FileLock(const std::filesystem::path& file) {
  constexpr mode_t for_everyone = 0666;
  constexpr int flags = O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK;
  file_ = Descriptor(open(file.c_str(), flags | O_RDWR | O_CREAT | O_EXCL, for_everyone));
  if (file_.is_open()) {
    fchmod(file_.number(), for_everyone);  // whatever the umask
    return;
  }
  // Linux refuses O_CREAT on another user's file in /tmp. Only NFS needs write access to lock.
  for (const int access : {O_RDWR, O_RDONLY}) {
    if (!file_.is_open()) {
      file_ = Descriptor(open(file.c_str(), flags | access));
    }
  }
  if (!file_.is_open()) {
    throw InputError(fmt::format("{}: cannot make or open this lock file: {}", file.string(),
                                 std::generic_category().message(errno)));
  }
}

bool FileLock::try_lock() { return take_lock(file_, LOCK_EX); }

bool FileLock::try_lock_shared() { return take_lock(file_, LOCK_SH); }

}  // namespace gpugate::inline support
