#include "formats/meshes/sidecars.hpp"

#include "base/error.hpp"

namespace cairn {
namespace {

Result<void> unless_failed(const std::error_code& error, const std::filesystem::path& path) {
  if (!error) return {};
  return fail(ErrorCode::io, "{}: cannot write it: {}", path.string(), error.message());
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

Result<std::unique_ptr<Sidecars>> Sidecars::create(const std::filesystem::path& named, IfExists if_exists) {
  std::unique_ptr<Sidecars> sidecars(new Sidecars);
  sidecars->folder_ = named.parent_path();
  sidecars->staging_ = named.string() + ".partial";
  sidecars->if_exists_ = if_exists;
  std::error_code error;
  remove_all(sidecars->staging_, error);
  create_directory(sidecars->staging_, error);
  CAIRN_TRY(unless_failed(error, sidecars->staging_));
  return sidecars;
}

Sidecars::~Sidecars() {
  std::error_code ignored;
  remove_all(staging_, ignored);
}

Result<void> Sidecars::add(const std::filesystem::path& name) {
  if (std::error_code ignored; if_exists_ == IfExists::refuse && exists(folder_ / name, ignored)) {
    return fail(ErrorCode::already_exists, "{}: the file already exists", (folder_ / name).string());
  }
  const std::scoped_lock lock(mutex_);
  names_.insert(name);
  return {};
}

Result<void> Sidecars::write(const std::filesystem::path& name, Bytes bytes) {
  CAIRN_TRY(add(name));
  CAIRN_ASSIGN(OutputFile file, OutputFile::create(waiting(name)));
  CAIRN_TRY(file.write(bytes));
  return file.commit();
}

Result<void> Sidecars::commit(OutputFile& named) {
  for (const std::filesystem::path& name : names_) {
    std::error_code error;
    if (name.has_parent_path()) create_directory(folder_ / name.parent_path(), error);
    if (!error) rename(waiting(name), folder_ / name, error);
    CAIRN_TRY(unless_failed(error, folder_ / name));
  }
  return named.commit();
}

}  // namespace cairn
