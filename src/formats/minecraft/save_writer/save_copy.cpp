#include "formats/minecraft/save_writer/save_copy.hpp"

#include <cerrno>
#include <tuple>

#include "base/error.hpp"
#include "platform/names.hpp"

namespace cairn::minecraft {
namespace {

namespace fs = std::filesystem;

bool lies_within(const fs::path& inner, const fs::path& outer) {
  return std::ranges::mismatch(outer, inner).in1 == outer.end();
}

fs::path resolved_folder(const fs::path& path) {
  const fs::path full = resolved_so_far(fs::current_path() / path);
  return full.has_filename() ? full : full.parent_path();
}

/// Makes a writable copy with the same permissions. libstdc++'s `copy_file` would report a full disk as EIO.
std::error_code copy_to_new_file(const fs::path& from, const fs::path& to) {
  const auto cause = [] { return std::error_code(errno, std::generic_category()); };
  const Descriptor input = Descriptor::open(from);
  if (!input.is_open()) return cause();
  const Descriptor output = Descriptor::open(to, Descriptor::Access::create_new);
  if (!output.is_open()) return cause();
  fs::permissions(to, fs::status(from).permissions() | fs::perms::owner_write);
  for (Buffer piece(1 << 18);;) {
    const std::optional<std::size_t> count = input.read(piece);
    if (!count || !output.write(Bytes(piece).first(*count))) return cause();
    if (*count < piece.size()) return {};
  }
}

Result<void> check_replaceable(const fs::path& output, const fs::path& folder, bool overwrite) {
  if (!fs::exists(folder) || (fs::is_directory(folder) && fs::is_empty(folder))) return {};
  if (!fs::exists(folder / "level.dat") && !fs::is_directory(folder / "region")) {
    return fail(ErrorCode::invalid_argument,
                "{}: it exists and is not a save, so it is not replaced; name a new folder", output.string());
  }
  return overwrite ? Result<void>() : fail(ErrorCode::already_exists, "{}: the save already exists", output.string());
}

}  // namespace

Result<std::optional<LockFile>> lock_against_game(const fs::path& folder) {
  LockFile lock(folder / "session.lock", false);
  if (!lock.is_open()) return std::nullopt;
  if (!lock.set(LockMode::shared, 0) && LockFile::was_contended()) {
    return fail(ErrorCode::busy, "{}: the game has this save open and locked; quit the world or stop the server first",
                folder.string());
  }
  return lock;
}

SaveDraft::SaveDraft(fs::path output, std::unique_ptr<NewFolders> parents, StagingFolder staging,
                     std::optional<LockFile> lock)
    : output_(std::move(output)),
      parents_(std::move(parents)),
      staging_(std::move(staging)),
      path_(staging_.path() / "new"),
      lock_(std::move(lock)) {}

Result<std::unique_ptr<SaveDraft>> SaveDraft::create(const fs::path& output, const fs::path& base, bool overwrite) {
  const fs::path folder = resolved_folder(output);
  if (!base.empty() && (lies_within(folder, resolved_folder(base)) || lies_within(resolved_folder(base), folder))) {
    return fail(ErrorCode::invalid_argument,
                "{}: the base is never changed, so the copy must be in a folder apart from {}", output.string(),
                base.string());
  }
  CAIRN_TRY(check_replaceable(output, folder, overwrite));
  CAIRN_ASSIGN(std::optional<LockFile> lock, lock_against_game(output));
  auto parents = std::make_unique<NewFolders>(folder.parent_path());
  CAIRN_ASSIGN(StagingFolder staging, named(output, StagingFolder::create(folder.parent_path())));
  auto draft = std::make_unique<SaveDraft>(folder, std::move(parents), std::move(staging), std::move(lock));
  fs::create_directory(draft->path());
  return draft;
}

Result<void> SaveDraft::copy_file(const fs::path& source, const fs::path& name) const {
  const fs::path copy = path_ / name;
  fs::create_directories(copy.parent_path());
  if (fs::exists(copy) || !fs::is_regular_file(source / name)) return {};
  if (const std::error_code error = copy_to_new_file(source / name, copy))
    return fail(ErrorCode::io, "{}: cannot copy it: {}", (source / name).string(), error.message());
  return {};
}

Result<void> SaveDraft::copy_all(const fs::path& source, const ProgressRange& progress) const {
  constexpr int kMostFolders = 64;
  std::vector<std::pair<fs::path, double>> files;
  double total = 0;
  for (fs::recursive_directory_iterator entry(source, fs::directory_options::follow_directory_symlink);
       entry != end(entry); ++entry) {
    const fs::path name = entry->path().lexically_relative(source);
    std::error_code error;
    if (entry->is_directory(error) && is_link(entry->path()) &&
        (lies_within(resolved(entry->path().parent_path()), resolved(entry->path())) ||
         lies_within(path_, resolved(entry->path())) || entry.depth() > kMostFolders)) {
      return fail(ErrorCode::invalid_argument, "{}: this link leads to a folder that holds the save or its copy",
                  entry->path().string());
    }
    if (entry->is_directory(error)) fs::create_directories(path_ / name);
    if (entry->is_regular_file(error)) total += files.emplace_back(name, entry->file_size()).second;
  }
  double done = 0;
  for (const auto& [name, bytes] : files) {
    CAIRN_TRY(copy_file(source, name));
    CAIRN_TRY(progress.report(done += bytes, total));
  }
  return {};
}

Result<void> SaveDraft::unpack(const SaveFolder& source, const ProgressRange& progress) const {
  CAIRN_ASSIGN(const std::vector<FileTree::Entry> files, source.tree->files(source.name));
  double total = 0;
  for (const FileTree::Entry& file : files) total += static_cast<double>(file.size);
  if (total > static_cast<double>(fs::space(path_).available))
    return fail(ErrorCode::too_large, "{}: it unpacks to more than the disk has free", source.path());
  double done = 0;
  Buffer piece(1 << 20);
  for (const FileTree::Entry& file : files) {
    const fs::path copy =
        (path_ / file.name.substr(source.name.empty() ? 0 : source.name.size() + 1)).lexically_normal();
    if (!lies_within(copy, path_))
      return fail(ErrorCode::damaged, "{}: its name leads out of the save", source.tree->path_of(file.name));
    if (!std::ranges::all_of(copy.lexically_relative(path_),
                             [](const fs::path& part) { return is_valid_file_name(part.string()); }))
      return fail(ErrorCode::unsupported, "{}: no file can have this name here", source.tree->path_of(file.name));
    // On Windows, two names that differ only in case are one file.
    if (fs::exists(copy)) {
      return fail(ErrorCode::unsupported, "{}: it would replace another file of the zip here; rename one of them",
                  source.tree->path_of(file.name));
    }
    fs::create_directories(copy.parent_path());
    CAIRN_ASSIGN(const auto stream, source.tree->stream(file.name));
    CAIRN_ASSIGN(OutputFile out, OutputFile::create(copy));
    for (std::size_t count = piece.size(); count == piece.size();) {
      CAIRN_ASSIGN(count, stream->read(piece));
      CAIRN_TRY(out.write(Bytes(piece).first(count)));
      CAIRN_TRY(progress.report(done += static_cast<double>(count), total));
    }
    CAIRN_TRY(out.commit());
  }
  return {};
}

Result<void> SaveDraft::commit() {
  const auto unless_failed = [&](const std::error_code& error) -> Result<void> {
    return error ? fail(ErrorCode::io, "{}: cannot write it: {}", output_.string(), error.message()) : Result<void>();
  };
  if (!fs::exists(output_) || fs::is_empty(output_)) return unless_failed(move_folder(path_, output_));
  // The old save is deleted with the staging folder, so the new one must first be safe from a loss of power.
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(path_)) {
    const auto access = entry.is_directory() ? Descriptor::Access::folder : Descriptor::Access::update;
    if (!Descriptor::open(entry.path(), access).sync()) return unless_failed({errno, std::generic_category()});
  }
  if (exchange_names(path_, output_)) return sync_folder_of(output_);

  // Windows moves no folder that holds an open file. That includes this lock, and also keeps the game's save in place.
  lock_.reset();
  // A kill between the two moves must not leave the old save where the next program sweeps it away.
  const fs::path aside = name_while_replaced(output_);
  CAIRN_TRY(unless_failed(move_folder(output_, aside)));
  if (const std::error_code error = move_folder(path_, output_)) {
    std::ignore = move_folder(aside, output_);
    return unless_failed(error);
  }
  CAIRN_TRY(sync_folder_of(output_));
  std::ignore = move_folder(aside, staging_.path() / "old");
  return {};
}

}  // namespace cairn::minecraft
