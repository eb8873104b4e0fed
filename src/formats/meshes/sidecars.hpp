#pragma once

#include <mutex>
#include <set>

#include "base/file.hpp"

namespace cairn {

/// A file's name as part of a URI.
std::string uri_for(std::string_view name);

/// The files that a named one refers to. They wait in a folder beside it, NAME.partial, until all are written, so that
/// a failure leaves an older export as it was. That folder goes with this object, or with the next export after a
/// crash.
class Sidecars {
 public:
  static Result<std::unique_ptr<Sidecars>> create(const std::filesystem::path& named, IfExists if_exists);
  Sidecars(const Sidecars&) = delete;
  Sidecars& operator=(const Sidecars&) = delete;
  ~Sidecars();

  /// Where a file waits. `name` is from the named file's folder.
  std::filesystem::path waiting(const std::filesystem::path& name) const { return staging_ / name.filename(); }

  /// Takes on the file at `waiting(name)`. Fails if it would replace one and may not. For any number of threads.
  Result<void> add(const std::filesystem::path& name);
  Result<void> write(const std::filesystem::path& name, Bytes bytes);

  bool has(const std::filesystem::path& name) const { return names_.contains(name); }

  /// Moves them all into place, and then commits `named`.
  Result<void> commit(OutputFile& named);

 private:
  Sidecars() = default;

  std::filesystem::path folder_;
  std::filesystem::path staging_;
  IfExists if_exists_ = IfExists::refuse;
  std::mutex mutex_;
  std::set<std::filesystem::path> names_;
};

}  // namespace cairn
