#include "platform/names.hpp"

namespace cairn {

std::filesystem::path resolved(const std::filesystem::path& path, std::error_code& error) {
  return canonical(path, error);
}

std::filesystem::path resolved_so_far(const std::filesystem::path& path, std::error_code& error) {
  return weakly_canonical(path, error);
}

std::error_code replace_file(const std::filesystem::path& from, const std::filesystem::path& to) {
  std::error_code error;
  rename(from, to, error);
  return error;
}

std::error_code move_folder(const std::filesystem::path& from, const std::filesystem::path& to) {
  return replace_file(from, to);
}

bool is_link(const std::filesystem::path& path) {
  std::error_code ignored;
  return is_symlink(path, ignored);
}

std::uintmax_t remove_tree(const std::filesystem::path& path, std::error_code& error) {
  return remove_all(path, error);
}

bool is_path_text(const std::string& /*bytes*/) { return true; }

bool is_valid_file_name(const std::string& name) { return !name.empty() && name.find('/') == std::string::npos; }

}  // namespace cairn
