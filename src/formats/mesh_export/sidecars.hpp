#pragma once

#include <functional>
#include <mutex>
#include <set>

#include "base/staging_folder.hpp"

namespace cairn {

/// Percent-encodes a file's name for use in a URI.
std::string uri_for(std::string_view name);

/// The files that a main file refers to, such as the materials and textures of an OBJ model. They wait in a staging
/// folder until all are written. Whenever the program stops, the main file is the old one with the old files, or the
/// new one with the new.
class Sidecars {
 public:
  /// The most characters of the folder that `commit` may put before each name.
  static constexpr std::size_t kLongestPrefix = 31;

  static Result<std::unique_ptr<Sidecars>> create(const std::filesystem::path& main, IfExists if_exists);

  /// Chooses the stem for a file or a folder: `stem` itself, or with _2, _3 and so on if `stem` + `suffix` exists and
  /// does not belong to the old main file. If nothing may be replaced, that is an error instead.
  ///
  /// Other programs share such files between models, so one is replaced only if Cairn wrote it: the old main file or
  /// the start of the file itself must contain `mark`.
  Result<std::string> claim_stem(const std::string& stem, std::string_view suffix, std::string_view mark = "") const;

  /// Registers a file, whose `name` is relative to the main file's folder, and returns the path to write it to. The
  /// caller need not write it. It is thread-safe.
  Result<std::filesystem::path> add(const std::filesystem::path& name);
  Result<void> write(const std::filesystem::path& name, Bytes bytes);

  /// Moves all the files into place. `put_main(prefix)` must atomically replace the main file with one that has
  /// `prefix` before each of their names. In its last call the prefix is empty.
  Result<void> commit(const std::function<Result<void>(const std::string& prefix)>& put_main);

  /// The same, for a main file whose text is cheap to make twice.
  Result<void> commit(OutputFile& main, const std::function<std::string(const std::string& prefix)>& text);

  /// Removes the files of `folder` whose names pass `is_ours`, and that are not among these.
  void remove_stale(const std::filesystem::path& folder, const std::function<bool(std::string_view)>& is_ours) const;

 private:
  Sidecars(std::filesystem::path main, IfExists if_exists, StagingFolder staging);

  /// Gives each file of `from` its final name too.
  Result<void> link_into_place(const std::filesystem::path& from);

  std::filesystem::path main_;
  std::filesystem::path folder_;
  IfExists if_exists_;
  StagingFolder staging_;
  std::mutex mutex_;
  std::set<std::filesystem::path> names_;
  std::set<std::filesystem::path> placed_;  // The `names_` that were written, and are in place.
};

}  // namespace cairn
