#pragma once

#include <unistd.h>
#include <filesystem>
#include <utility>

namespace gpugate::inline support {

// Owns a file descriptor; -1 is none.
class Descriptor {
 public:
  Descriptor() = default;
  explicit Descriptor(int number) : number_(number) {}
  ~Descriptor() {
    if (number_ >= 0) {
      ::close(number_);
    }
  }
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }

  [[nodiscard]] int number() const { return number_; }
  [[nodiscard]] bool is_open() const { return number_ >= 0; }

 private:
  int number_ = -1;
};

// A lock that any user can take. The kernel lifts it when its holder ends, however it ends.
class FileLock {
 public:
  // Makes the file if need be. Throws `InputError` where it cannot be opened.
  explicit FileLock(const std::filesystem::path& file);

  bool try_lock();
  bool try_lock_shared();

 private:
  Descriptor file_;
};

}  // namespace gpugate::inline support
