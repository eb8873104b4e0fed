#include "blocks/pack_files.hpp"

#include <zip.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/file.hpp"
#include "base/text.hpp"

namespace cairn {
namespace {

constexpr std::size_t kMaxPackFiles = 1'000'000;

tl::unexpected<Error> too_many_files(const std::filesystem::path& path) {
  return fail(ErrorCode::too_large, "{}: the pack passes the limit of {} files", path.string(), kMaxPackFiles);
}

}  // namespace

Result<PackFiles> PackFiles::open(const std::filesystem::path& path) {
  PackFiles pack;
  pack.path_ = path;
  std::error_code ignored;
  CAIRN_TRY(is_directory(path, ignored) ? pack.list_folder() : pack.list_zip());
  if (!pack.names_.empty()) return pack;
  return fail(ErrorCode::unsupported,
              "{}: there is no assets folder in it, so it is neither a Java Edition client jar nor a resource pack",
              path.string());
}

void PackFiles::add(const std::string& stored_name) {
  std::string name = lower_case("/" + stored_name);
  std::ranges::replace(name, '\\', '/');
  // Zipping a pack's folder, and not what is in it, puts everything one level down.
  for (const std::size_t root : {name.find('/', 1), std::size_t{0}}) {
    const std::string_view rest = std::string_view(name).substr(std::min(root, name.size()));
    if (!rest.starts_with("/assets/") && !rest.starts_with("/data/")) continue;
    // What lies at the top wins, as a pack's overlays for other versions lie one level down too.
    if (root == 0 || !names_.contains(name.substr(root + 1))) names_[name.substr(root + 1)] = stored_name;
  }
}

Result<void> PackFiles::list_zip() {
  int code = 0;
  zip* const opened = zip_open(path_.c_str(), ZIP_RDONLY, &code);
  if (opened == nullptr) {
    zip_error_t fault;
    zip_error_init_with_code(&fault, code);
    const std::string cause = zip_error_strerror(&fault);
    zip_error_fini(&fault);
    return fail(code == ZIP_ER_NOENT ? ErrorCode::io : ErrorCode::damaged,
                "{}: cannot open it as a client jar or resource pack: {}", path_.string(), cause);
  }
  zip_.reset(opened, zip_discard);
  std::error_code error;
  if (const std::uint64_t size = file_size(path_, error); !error) zip_bytes_ = size;
  const auto count = static_cast<std::size_t>(zip_get_num_entries(opened, 0));
  if (count > kMaxPackFiles) return too_many_files(path_);
  for (std::size_t entry = 0; entry < count; ++entry) {
    if (const char* name = zip_get_name(opened, entry, 0)) add(name);
  }
  return {};
}

Result<void> PackFiles::list_folder() {
  using std::filesystem::directory_options;
  std::error_code error;
  std::filesystem::recursive_directory_iterator entry(
      path_, directory_options::skip_permission_denied | directory_options::follow_directory_symlink, error);
  for (std::size_t count = 0; !error && entry != end(entry); entry.increment(error)) {
    if (++count > kMaxPackFiles) return too_many_files(path_);
    std::error_code ignored;
    if (entry->is_regular_file(ignored)) add(entry->path().lexically_relative(path_).generic_string());
  }
  if (error) return fail(ErrorCode::io, "{}: cannot list the folder: {}", path_.string(), error.message());
  return {};
}

Result<std::optional<Buffer>> PackFiles::read(const std::string& name, std::uint64_t max_bytes) const {
  const auto found = names_.find(name);
  if (found == names_.end()) return std::nullopt;
  if (zip_ == nullptr) {
    CAIRN_ASSIGN(Buffer bytes, read_file(path_ / found->second, max_bytes));
    return bytes;
  }

  zip_stat_t stated;
  const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(zip_fopen(zip_.get(), found->second.c_str(), 0),
                                                                zip_fclose);
  if (file == nullptr || zip_stat(zip_.get(), found->second.c_str(), 0, &stated) != 0) {
    return fail(ErrorCode::damaged, "{}: {}", path_of(name), zip_strerror(zip_.get()));
  }
  if (stated.size > max_bytes) {
    return fail(ErrorCode::too_large, "{}: it unpacks to {} bytes, past the limit of {}", path_of(name), stated.size,
                max_bytes);
  }
  // Asking for one byte more reaches the end, where the checksum is tested, and finds a size that was understated.
  Buffer bytes(stated.size + 1);
  const zip_int64_t count = zip_fread(file.get(), bytes.data(), bytes.size());
  if (count < 0) return fail(ErrorCode::damaged, "{}: {}", path_of(name), zip_file_strerror(file.get()));
  if (static_cast<std::uint64_t>(count) != stated.size) {
    return fail(ErrorCode::damaged, "{}: it does not unpack to the {} bytes that it states", path_of(name),
                stated.size);
  }
  bytes.resize(stated.size);
  return bytes;
}

}  // namespace cairn
