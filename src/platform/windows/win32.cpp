#include "platform/windows/win32.hpp"

#include <cerrno>
#include <cstring>

namespace cairn::win32 {

int errno_of(DWORD code) {
  switch (code) {
    case ERROR_SUCCESS: return 0;
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_DRIVE:
    case ERROR_BAD_NETPATH:
    case ERROR_BAD_NET_NAME:
    case ERROR_DELETE_PENDING: return ENOENT;
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS: return EEXIST;
    case ERROR_ACCESS_DENIED:
    case ERROR_PRIVILEGE_NOT_HELD: return EACCES;
    case ERROR_WRITE_PROTECT: return EROFS;
    case ERROR_SHARING_VIOLATION:
    case ERROR_USER_MAPPED_FILE: return EBUSY;
    case ERROR_LOCK_VIOLATION: return EAGAIN;
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL: return ENOSPC;
    case ERROR_FILE_TOO_LARGE: return EFBIG;
    case ERROR_NOT_ENOUGH_MEMORY:
    case ERROR_OUTOFMEMORY:
    case ERROR_COMMITMENT_LIMIT: return ENOMEM;
    case ERROR_TOO_MANY_OPEN_FILES: return EMFILE;
    case ERROR_FILENAME_EXCED_RANGE: return ENAMETOOLONG;
    case ERROR_DIRECTORY: return ENOTDIR;
    case ERROR_DIR_NOT_EMPTY: return ENOTEMPTY;
    case ERROR_NOT_SAME_DEVICE: return EXDEV;
    case ERROR_BROKEN_PIPE:
    case ERROR_NO_DATA: return EPIPE;
    case ERROR_BAD_EXE_FORMAT: return ENOEXEC;
    case ERROR_INVALID_HANDLE: return EBADF;
    case ERROR_INVALID_NAME:
    case ERROR_INVALID_FUNCTION:
    case ERROR_INVALID_PARAMETER:
    case ERROR_NOT_SUPPORTED: return EINVAL;
    default: return EIO;
  }
}

bool checked(bool has_succeeded) {
  if (!has_succeeded) errno = errno_of(::GetLastError());
  return has_succeeded;
}

Handle open_existing(const std::filesystem::path& path, DWORD access, DWORD flags) {
  HANDLE file = ::CreateFileW(path.c_str(), access, kShareAll, nullptr, OPEN_EXISTING,
                              FILE_FLAG_BACKUP_SEMANTICS | flags, nullptr);
  return Handle(file != INVALID_HANDLE_VALUE ? file : nullptr);
}

OVERLAPPED at_offset(std::uint64_t offset) {
  OVERLAPPED place{};
  place.Offset = static_cast<DWORD>(offset);
  place.OffsetHigh = static_cast<DWORD>(offset >> 32);
  return place;
}

bool lock_range(HANDLE file, bool exclusive, std::int64_t first, std::int64_t count) {
  OVERLAPPED place = at_offset(first);
  return succeeded(::LockFileEx(file, LOCKFILE_FAIL_IMMEDIATELY | (exclusive ? LOCKFILE_EXCLUSIVE_LOCK : 0), 0,
                                static_cast<DWORD>(count), static_cast<DWORD>(count >> 32), &place));
}

bool unlock_range(HANDLE file, std::int64_t first, std::int64_t count) {
  OVERLAPPED place = at_offset(first);
  return succeeded(::UnlockFileEx(file, 0, static_cast<DWORD>(count), static_cast<DWORD>(count >> 32), &place));
}

std::optional<FileIdentity> identity_of(HANDLE file) {
  // Only the long id is unique on ReFS, and FAT has only the short one.
  if (FILE_ID_INFO id{}; ::GetFileInformationByHandleEx(file, FileIdInfo, &id, sizeof id) != FALSE) {
    FileIdentity identity{id.VolumeSerialNumber};
    std::memcpy(&identity[1], &id.FileId, sizeof id.FileId);
    return identity;
  }
  BY_HANDLE_FILE_INFORMATION facts{};
  if (!succeeded(::GetFileInformationByHandle(file, &facts))) return std::nullopt;
  return FileIdentity{facts.dwVolumeSerialNumber, facts.nFileIndexLow, facts.nFileIndexHigh};
}

std::wstring environment_text(const std::wstring& variable) {
  std::wstring text(::GetEnvironmentVariableW(variable.c_str(), nullptr, 0), L'\0');
  text.resize(::GetEnvironmentVariableW(variable.c_str(), text.data(), static_cast<DWORD>(text.size())));
  return text;
}

}  // namespace cairn::win32
