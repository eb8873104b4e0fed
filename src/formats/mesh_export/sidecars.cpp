#include "formats/mesh_export/sidecars.hpp"

#include <xxhash.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "platform/names.hpp"

namespace cairn {
namespace {

Result<void> unless_failed(const std::error_code& error, const std::filesystem::path& path) {
  if (!error) return {};
  return fail(ErrorCode::io, "{}: cannot write it: {}", path.string(), error.message());
}

/// Whether a main file names a sidecar: after a quote, a space, or the prefix of an export that was killed.
bool mentions(std::string_view main, const std::string& name) {
  return std::ranges::any_of(std::array{name, uri_for(name)}, [&](const std::string& spelling) {
    return std::ranges::any_of(std::array{"\"", " ", ".kept/"}, [&](const char* before) {
      return main.find(before + spelling) != std::string_view::npos;
    });
  });
}

}  // namespace

std::string uri_for(std::string_view name) {
  constexpr std::string_view kKept = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-._~/";
  std::string uri;
  for (const char letter : name) {
    uri += kKept.find(letter) != std::string_view::npos ? std::string(1, letter)
                                                        : fmt::format("%{:02X}", static_cast<unsigned char>(letter));
  }
  return uri;
}

Result<std::unique_ptr<Sidecars>> Sidecars::create(const std::filesystem::path& main, IfExists if_exists) {
  Result<StagingFolder> staging = StagingFolder::create(main.parent_path());
  if (!staging) return fail(ErrorCode::io, "{}: {}", main.string(), staging.error().message);
  return std::unique_ptr<Sidecars>(new Sidecars(main, if_exists, std::move(*staging)));
}

Sidecars::Sidecars(std::filesystem::path main, IfExists if_exists, StagingFolder staging)
    : main_(std::move(main)), folder_(main_.parent_path()), if_exists_(if_exists), staging_(std::move(staging)) {}

Result<std::string> Sidecars::claim_stem(const std::string& stem, std::string_view suffix,
                                         std::string_view mark) const {
  constexpr std::size_t kSearchedBytes = 64 << 20;
  const Buffer old_main = peek_file(main_, kSearchedBytes);
  for (int number = 1;; ++number) {
    std::string claimed = number == 1 ? stem : fmt::format("{}_{}", stem, number);
    const std::string name = claimed + std::string(suffix);
    std::error_code error;
    const std::filesystem::path path = folder_ / name;
    if (!exists(path, error) || (is_directory(path, error) && entries_of(path).empty())) return claimed;
    if (if_exists_ == IfExists::refuse) {
      return fail(ErrorCode::already_exists, "{}: the file already exists, and is not part of {}", path.string(),
                  main_.filename().string());
    }
    const auto is_marked = [&](const Buffer& bytes) { return as_text(bytes).find(mark) != std::string_view::npos; };
    if (mentions(as_text(old_main), name) && (is_marked(old_main) || is_marked(peek_file(path, 256)))) return claimed;
  }
}

Result<std::filesystem::path> Sidecars::add(const std::filesystem::path& name) {
  const std::scoped_lock lock(mutex_);
  std::error_code error;
  if (name.has_parent_path()) create_directory(staging_.path() / name.parent_path(), error);
  CAIRN_TRY(unless_failed(error, folder_ / name));
  names_.insert(name);
  return staging_.path() / name;
}

Result<void> Sidecars::write(const std::filesystem::path& name, Bytes bytes) {
  CAIRN_ASSIGN(const std::filesystem::path waiting, add(name));
  CAIRN_ASSIGN(OutputFile file, OutputFile::create(waiting));
  CAIRN_TRY(file.write(bytes));
  return file.commit();
}

Result<void> Sidecars::link_into_place(const std::filesystem::path& from) {
  const std::filesystem::path spare = from / ".spare";
  for (const std::filesystem::path& name : names_) {
    std::error_code error;
    if (!exists(from / name, error)) continue;
    create_hard_link(from / name, spare, error);
    if (error) copy_file(from / name, spare, error);
    Descriptor::open(spare).inherit_access(folder_ / name);
    if (!error && name.has_parent_path()) create_directory(folder_ / name.parent_path(), error);
    if (!error) error = replace_file(spare, folder_ / name);
    CAIRN_TRY(unless_failed(error, folder_ / name));
    placed_.insert(name);
  }
  return {};
}

// Old sidecars cannot all be replaced atomically. So the new main file first refers to the new ones in their staging
// folder, and the old ones change only once nothing needs them. That folder must then survive a kill, so it takes a
// name that only the next export of the same main file removes.
Result<void> Sidecars::commit(const std::function<Result<void>(const std::string&)>& put_main) {
  const std::string name = main_.filename().string();
  const std::string kept_prefix = fmt::format(".cairn-{:08x}-", XXH32(name.data(), name.size(), 0));
  std::error_code error;
  std::filesystem::path waiting = staging_.path();
  if (is_regular_file(main_, error)) {
    const std::string kept = kept_prefix + random_hex() + ".kept";
    waiting = folder_ / kept;
    error = move_folder(staging_.path(), waiting);
    CAIRN_TRY(unless_failed(error, main_));
    if (Result<void> put = put_main(kept + '/'); !put) {
      remove_tree(waiting, error);
      return put;
    }
  }
  CAIRN_TRY(link_into_place(waiting));
  CAIRN_TRY(put_main(""));
  for (const std::filesystem::path& path : entries_of(folder_)) {
    if (has_hex_digits_between(path.filename().string(), kept_prefix, 8, ".kept")) remove_tree(path, error);
  }
  return {};
}

Result<void> Sidecars::commit(OutputFile& main, const std::function<std::string(const std::string&)>& text) {
  return commit([&](const std::string& prefix) -> Result<void> {
    if (prefix.empty()) return main.write(text(prefix)).and_then([&] { return main.commit(); });
    CAIRN_ASSIGN(OutputFile interim, OutputFile::create(main_, if_exists_));
    return interim.write(text(prefix)).and_then([&] { return interim.commit(); });
  });
}

void Sidecars::remove_stale(const std::filesystem::path& folder,
                            const std::function<bool(std::string_view)>& is_ours) const {
  for (const std::filesystem::path& path : entries_of(folder_ / folder)) {
    std::error_code ignored;
    if (is_ours(path.filename().string()) && !placed_.contains(folder / path.filename())) remove(path, ignored);
  }
}

}  // namespace cairn
