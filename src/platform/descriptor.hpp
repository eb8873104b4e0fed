#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <utility>

namespace cairn {

/// An open file or folder. After a call has failed, `errno` says why. Child processes do not inherit it, and it never
/// stops others from reading, writing, renaming or deleting the file.
class Descriptor {
 public:
  enum class Access : std::uint8_t {
    read,
    write,
    update,       ///< Reads and writes.
    create,       ///< As `update`, and makes the file if it is missing.
    create_new,   ///< As `create`, but fails if the file exists.
    folder,       ///< For `sync` and `try_lock`.
    real_folder,  ///< As `folder`, but fails for a link to one.
  };

  Descriptor() = default;
  Descriptor(Descriptor&& other) noexcept : state_(std::exchange(other.state_, {})) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(state_, other.state_);
    return *this;
  }
  ~Descriptor();

  static Descriptor open(const std::filesystem::path& path, Access access = Access::read);

  /// Creates a file in `folder` that is deleted when it is closed, even by a kill. Not every file system supports this.
  static Descriptor create_unnamed(const std::filesystem::path& folder);

  /// Another descriptor of the same open file, for `read_at` and `write_at`.
  Descriptor duplicate() const;

  bool is_open() const { return state_.handle != -1; }

  /// Returns the operating system's handle.
  std::intptr_t get() const { return state_.handle; }

  /// Each fills `out`, and returns a smaller count only at the end of the file.
  std::optional<std::size_t> read(std::span<std::uint8_t> out) const;
  std::optional<std::size_t> read_at(std::uint64_t offset, std::span<std::uint8_t> out) const;

  /// Each writes all of `bytes`, or fails.
  bool write(std::span<const std::uint8_t> bytes) const;
  bool write_at(std::uint64_t offset, std::span<const std::uint8_t> bytes) const;

  /// Moves the position of `write` forward, which leaves a hole of zeros.
  bool skip(std::uint64_t count) const;

  /// Returns 0 for a pipe.
  std::optional<std::uint64_t> size() const;
  bool resize(std::uint64_t size) const;

  /// Waits until what was written would survive a loss of power. A file must be open for writing. It succeeds for a
  /// folder that the file system cannot sync.
  bool sync() const;

  enum class Lock : std::uint8_t { taken, held_by_another, unsupported };

  /// Takes an advisory lock on the file or folder, until it is closed. It never waits.
  Lock try_lock() const;

  /// Gives a name to a file from `create_unnamed`.
  bool link_as(const std::filesystem::path& name) const;

  /// Copies the owner, the group, the permissions and the access list of another file, as far as the system allows.
  void inherit_access(const std::filesystem::path& other) const;

 private:
  struct State {
    std::intptr_t handle = -1;
    // Only Windows needs the rest.
    std::uint64_t position = 0;  ///< Of `read` and `write`. There, `read_at` and `write_at` move the system's.
    void* folder_lock = nullptr;
    bool is_stream = false;
  };

  explicit Descriptor(std::intptr_t handle) { state_.handle = handle; }

  mutable State state_;
};

/// Whether this user may write to an existing file.
bool may_write(const std::filesystem::path& path);

}  // namespace cairn
