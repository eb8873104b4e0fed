#include "platform/names.hpp"

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <chrono>
#include <thread>
#include <vector>

#include "platform/windows/win32.hpp"

namespace cairn {
namespace {

namespace fs = std::filesystem;

// MinGW-w64 10 predates these names.
constexpr auto kRenameInfoEx = static_cast<FILE_INFO_BY_HANDLE_CLASS>(22);
constexpr DWORD kReplaceIfExists = 1;
constexpr DWORD kPosixSemantics = 2;

/// FILE_RENAME_INFO as kRenameInfoEx reads it.
struct RenameRequest {
  DWORD flags;
  HANDLE root;
  DWORD name_bytes;
  wchar_t name;
};

/// Replaces `to` even if it is open. File systems without POSIX semantics refuse.
bool rename_as_posix(const fs::path& from, const fs::path& to) {
  const win32::Handle file = win32::open_existing(from, DELETE, FILE_FLAG_OPEN_REPARSE_POINT);
  std::error_code ignored;
  const std::wstring name = absolute(to, ignored).native();
  const auto name_bytes = static_cast<DWORD>(name.size() * sizeof(wchar_t));
  std::vector<RenameRequest> request(2 + name_bytes / sizeof(RenameRequest));
  request[0] = {kReplaceIfExists | kPosixSemantics, nullptr, name_bytes};
  std::ranges::copy(name, &request[0].name);
  return file != nullptr &&
         ::SetFileInformationByHandle(file.get(), kRenameInfoEx, request.data(),
                                      static_cast<DWORD>(request.size() * sizeof(RenameRequest))) != FALSE;
}

bool move_name(const fs::path& from, const fs::path& to, DWORD flags = 0) {
  return win32::succeeded(::MoveFileExW(from.c_str(), to.c_str(), flags));
}

/// Any file system can rename an open file, if all who have it open allow that.
bool replace_in_two_steps(const fs::path& from, const fs::path& to) {
  const fs::path aside = name_while_replaced(to);
  if (!move_name(to, aside)) return false;
  if (move_name(from, to)) {
    win32::open_existing(aside, DELETE, FILE_FLAG_DELETE_ON_CLOSE | FILE_FLAG_OPEN_REPARSE_POINT);
    return true;
  }
  const int cause = errno;
  move_name(aside, to);
  errno = cause;
  return false;
}

/// Virus scanners and the search indexer hold each new file open for a moment.
template <typename Attempt>
std::error_code with_patience(const Attempt& attempt) {
  constexpr std::chrono::milliseconds kLongestPause(1024);
  for (std::chrono::milliseconds pause(1); !attempt(); pause *= 2) {
    if ((errno != EBUSY && errno != EACCES) || pause > kLongestPause) return {errno, std::generic_category()};
    std::this_thread::sleep_for(pause);
  }
  return {};
}

}  // namespace

fs::path resolved(const fs::path& path, std::error_code& error) {
  fs::path found = canonical(path, error);
  if (std::error_code missing; !error || !exists(path, missing)) return found;
  return resolved_so_far(path, error);
}

fs::path resolved_so_far(const fs::path& path, std::error_code& error) {
  fs::path known = absolute(path, error).lexically_normal();
  if (error) return {};
  if (!known.has_filename()) known = known.parent_path();
  std::vector<fs::path> rest;
  for (std::error_code unknown; known.has_relative_path(); known = known.parent_path()) {
    if (const fs::path found = canonical(known, unknown); !unknown) {
      known = found;
      break;
    }
    rest.push_back(known.filename());
  }
  for (; !rest.empty(); rest.pop_back()) known /= rest.back();
  return known;
}

std::error_code replace_file(const fs::path& from, const fs::path& to) {
  if (const DWORD attributes = ::GetFileAttributesW(to.c_str()); attributes != INVALID_FILE_ATTRIBUTES) {
    if ((attributes & FILE_ATTRIBUTE_DIRECTORY) != 0) return make_error_code(std::errc::is_a_directory);
    if ((attributes & FILE_ATTRIBUTE_READONLY) != 0) return make_error_code(std::errc::permission_denied);
  }
  return with_patience([&] {
    if (rename_as_posix(from, to) || move_name(from, to, MOVEFILE_REPLACE_EXISTING)) return true;
    return errno == EACCES && replace_in_two_steps(from, to);
  });
}

std::error_code move_folder(const fs::path& from, const fs::path& to) {
  const bool was_there = ::RemoveDirectoryW(to.c_str()) != FALSE;
  const std::error_code error = with_patience([&] { return move_name(from, to); });
  if (error && was_there) ::CreateDirectoryW(to.c_str(), nullptr);
  return error;
}

bool exchange_names(const fs::path& /*a*/, const fs::path& /*b*/) { return false; }

// A file in OneDrive is a reparse point too, but stands for no other name.
bool is_link(const fs::path& path) {
  const win32::Handle file = win32::open_existing(path, FILE_READ_ATTRIBUTES, FILE_FLAG_OPEN_REPARSE_POINT);
  FILE_ATTRIBUTE_TAG_INFO tag{};
  ::GetFileInformationByHandleEx(file.get(), FileAttributeTagInfo, &tag, sizeof tag);
  return (tag.FileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) != 0 && IsReparseTagNameSurrogate(tag.ReparseTag) != 0;
}

std::uintmax_t remove_tree(const fs::path& path, std::error_code& error) {
  error.clear();
  const DWORD attributes = ::GetFileAttributesW(path.c_str());
  if (attributes == INVALID_FILE_ATTRIBUTES) return 0;
  const bool is_folder = (attributes & FILE_ATTRIBUTE_DIRECTORY) != 0;
  std::uintmax_t removed = 0;
  if (is_folder && !is_link(path)) {
    std::error_code unlisted;
    for (fs::directory_iterator entry(path, unlisted); !unlisted && entry != end(entry); entry.increment(unlisted))
      removed += remove_tree(entry->path(), error);
  }
  if ((attributes & FILE_ATTRIBUTE_READONLY) != 0) ::SetFileAttributesW(path.c_str(), FILE_ATTRIBUTE_NORMAL);
  if (win32::succeeded(is_folder ? ::RemoveDirectoryW(path.c_str()) : ::DeleteFileW(path.c_str()))) return removed + 1;
  error.assign(errno, std::generic_category());
  return removed;
}

bool is_path_text(const std::string& bytes) {
  return ::MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, bytes.c_str(), -1, nullptr, 0) != 0;
}

bool is_valid_file_name(const std::string& name) {
  const auto is_refused = [](unsigned char letter) {
    return letter < ' ' || std::string_view(R"(<>:"/\|?*)").find(static_cast<char>(letter)) != std::string_view::npos;
  };
  if (name.empty() || name.back() == '.' || name.back() == ' ' || std::ranges::any_of(name, is_refused)) return false;
  // A device's name means the device in every folder, and before Windows 11 with any extension.
  std::string stem = name.substr(0, name.find('.'));
  stem.resize(stem.find_last_not_of(' ') + 1);
  std::ranges::transform(stem, stem.begin(), [](unsigned char letter) { return std::toupper(letter); });
  if (stem.starts_with("COM") || stem.starts_with("LPT")) {
    const std::string port = stem.substr(3);
    return !(port.size() == 1 && port[0] >= '1' && port[0] <= '9') && port != "¹" && port != "²" && port != "³";
  }
  return stem != "CON" && stem != "CONIN$" && stem != "CONOUT$" && stem != "PRN" && stem != "AUX" && stem != "NUL";
}

}  // namespace cairn
