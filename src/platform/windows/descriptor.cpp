#include "platform/descriptor.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <vector>

#include "platform/names.hpp"
#include "platform/windows/win32.hpp"
// These need windows.h first.
#include <aclapi.h>
#include <winioctl.h>

namespace cairn {
namespace {

HANDLE handle_of(const Descriptor& file) { return win32::as_handle(file.get()); }

/// Repeats a call such as ReadFile until `bytes` are done or the file ends. A stream has no offset.
template <typename Byte, typename Transfer>
std::optional<std::size_t> transfer_all(HANDLE file, std::optional<std::uint64_t> offset, std::span<Byte> bytes,
                                        Transfer transfer) {
  constexpr std::size_t kMostBytes = 1 << 24;
  std::size_t done = 0;
  for (DWORD more = 1; done < bytes.size() && more != 0; done += more) {
    OVERLAPPED place = win32::at_offset(offset.value_or(0) + done);
    const auto count = static_cast<DWORD>(std::min(bytes.size() - done, kMostBytes));
    if (win32::succeeded(transfer(file, &bytes[done], count, &more, offset ? &place : nullptr))) continue;
    const DWORD error = ::GetLastError();
    return error == ERROR_HANDLE_EOF || error == ERROR_BROKEN_PIPE ? std::optional(done) : std::nullopt;
  }
  return done;
}

DWORD attributes_of(HANDLE file) {
  FILE_BASIC_INFO facts{};
  return ::GetFileInformationByHandleEx(file, FileBasicInfo, &facts, sizeof facts) != FALSE ? facts.FileAttributes : 0;
}

bool is_folder(HANDLE file) { return (attributes_of(file) & FILE_ATTRIBUTE_DIRECTORY) != 0; }

win32::Handle open_folder(const std::filesystem::path& given, bool follows_links) {
  const std::filesystem::path path = given.empty() ? "." : given;
  const DWORD flags = follows_links ? 0 : FILE_FLAG_OPEN_REPARSE_POINT;
  // Flushing needs the right to write. Asking to delete would stop files from being renamed into the folder.
  win32::Handle folder = win32::open_existing(path, FILE_READ_ATTRIBUTES | FILE_ADD_FILE, flags);
  if (folder == nullptr) folder = win32::open_existing(path, FILE_READ_ATTRIBUTES, flags);
  if (!win32::checked(folder != nullptr)) return nullptr;
  if (is_folder(folder.get()) && (follows_links || !is_link(path))) return folder;
  errno = ENOTDIR;
  return nullptr;
}

}  // namespace

Descriptor::~Descriptor() {
  if (state_.folder_lock != nullptr) ::CloseHandle(state_.folder_lock);
  if (is_open()) ::CloseHandle(handle_of(*this));
}

Descriptor Descriptor::open(const std::filesystem::path& path, Access access) {
  if (access >= Access::folder) {
    win32::Handle folder = open_folder(path, access == Access::folder);
    return folder != nullptr ? Descriptor(win32::as_number(folder.release())) : Descriptor();
  }
  constexpr DWORD kBoth = GENERIC_READ | GENERIC_WRITE;
  constexpr std::array<std::array<DWORD, 2>, 5> kModesByAccess{{{GENERIC_READ, OPEN_EXISTING},
                                                                {GENERIC_WRITE, OPEN_EXISTING},
                                                                {kBoth, OPEN_EXISTING},
                                                                {kBoth, OPEN_ALWAYS},
                                                                {kBoth, CREATE_NEW}}};
  const auto [rights, disposition] = kModesByAccess[static_cast<std::size_t>(access)];
  Descriptor file(
      win32::as_number(::CreateFileW(path.c_str(), rights, win32::kShareAll, nullptr, disposition, 0, nullptr)));
  if (win32::checked(file.is_open())) file.state_.is_stream = ::GetFileType(handle_of(file)) != FILE_TYPE_DISK;
  return file;
}

Descriptor Descriptor::create_unnamed(const std::filesystem::path& folder) {
  const std::filesystem::path name = folder / (".cairn-" + random_hex() + random_hex());
  Descriptor file(win32::as_number(::CreateFileW(name.c_str(), GENERIC_READ | GENERIC_WRITE, win32::kShareAll, nullptr,
                                                 CREATE_NEW, FILE_FLAG_DELETE_ON_CLOSE, nullptr)));
  win32::checked(file.is_open());
  return file;
}

Descriptor Descriptor::duplicate() const {
  HANDLE self = ::GetCurrentProcess();
  HANDLE copy = nullptr;
  errno = EBADF;  // The handle of a closed file is also that of this process.
  if (!is_open() ||
      !win32::succeeded(::DuplicateHandle(self, handle_of(*this), self, &copy, 0, FALSE, DUPLICATE_SAME_ACCESS)))
    return {};
  return Descriptor(win32::as_number(copy));
}

std::optional<std::size_t> Descriptor::read(std::span<std::uint8_t> out) const {
  if (state_.is_stream) return transfer_all(handle_of(*this), std::nullopt, out, ::ReadFile);
  const std::optional<std::size_t> count = read_at(state_.position, out);
  state_.position += count.value_or(0);
  return count;
}

std::optional<std::size_t> Descriptor::read_at(std::uint64_t offset, std::span<std::uint8_t> out) const {
  return transfer_all(handle_of(*this), offset, out, ::ReadFile);
}

bool Descriptor::write(std::span<const std::uint8_t> bytes) const {
  if (state_.is_stream) return transfer_all(handle_of(*this), std::nullopt, bytes, ::WriteFile) == bytes.size();
  return write_at(std::exchange(state_.position, state_.position + bytes.size()), bytes);
}

bool Descriptor::write_at(std::uint64_t offset, std::span<const std::uint8_t> bytes) const {
  errno = ESPIPE;
  return !state_.is_stream && transfer_all(handle_of(*this), offset, bytes, ::WriteFile) == bytes.size();
}

bool Descriptor::skip(std::uint64_t count) const {
  // A file that cannot be sparse is filled with zeros.
  DWORD unused = 0;
  ::DeviceIoControl(handle_of(*this), FSCTL_SET_SPARSE, nullptr, 0, nullptr, 0, &unused, nullptr);
  state_.position += count;
  errno = ESPIPE;
  return !state_.is_stream;
}

std::optional<std::uint64_t> Descriptor::size() const {
  LARGE_INTEGER bytes{};
  if (!state_.is_stream && !win32::succeeded(::GetFileSizeEx(handle_of(*this), &bytes))) return std::nullopt;
  return bytes.QuadPart;
}

bool Descriptor::resize(std::uint64_t size) const {
  FILE_END_OF_FILE_INFO end{};
  end.EndOfFile.QuadPart = static_cast<LONGLONG>(size);
  return win32::succeeded(::SetFileInformationByHandle(handle_of(*this), FileEndOfFileInfo, &end, sizeof end));
}

bool Descriptor::sync() const {
  return win32::succeeded(::FlushFileBuffers(handle_of(*this))) ||
         ((errno == EINVAL || errno == EACCES) && is_folder(handle_of(*this)));
}

Descriptor::Lock Descriptor::try_lock() const {
  HANDLE file = handle_of(*this);
  if (!is_folder(file)) {
    if (win32::lock_range(file, true, win32::kWholeFileLockByte, 1)) return Lock::taken;
    return errno == EAGAIN ? Lock::held_by_another : Lock::unsupported;
  }
  // A folder has no bytes to lock, so a named event stands for it. Other machines would not see that.
  FILE_REMOTE_PROTOCOL_INFO remote{};
  const bool is_remote = ::GetFileInformationByHandleEx(file, FileRemoteProtocolInfo, &remote, sizeof remote) != FALSE;
  const std::optional<win32::FileIdentity> identity = win32::identity_of(file);
  if (is_remote || !identity) return Lock::unsupported;
  const std::string name = fmt::format("Global\\cairn-folder-{:x}", fmt::join(*identity, "-"));
  ::SetLastError(ERROR_SUCCESS);
  win32::Handle event(::CreateEventA(nullptr, FALSE, FALSE, name.c_str()));
  const DWORD error = ::GetLastError();
  if (error == ERROR_ALREADY_EXISTS || error == ERROR_ACCESS_DENIED) return Lock::held_by_another;
  state_.folder_lock = event.release();
  return state_.folder_lock != nullptr ? Lock::taken : Lock::unsupported;
}

bool Descriptor::link_as(const std::filesystem::path& name) const {
  std::vector<wchar_t> own(::GetFinalPathNameByHandleW(handle_of(*this), nullptr, 0, 0) + 1);
  ::GetFinalPathNameByHandleW(handle_of(*this), own.data(), static_cast<DWORD>(own.size()), 0);
  return win32::succeeded(::CreateHardLinkW(name.c_str(), own.data(), nullptr));
}

void Descriptor::inherit_access(const std::filesystem::path& other) const {
  PSID owner = nullptr;
  PSID group = nullptr;
  PACL list = nullptr;
  PSECURITY_DESCRIPTOR whole = nullptr;
  constexpr DWORD kOwners = OWNER_SECURITY_INFORMATION | GROUP_SECURITY_INFORMATION;
  if (::GetNamedSecurityInfoW(other.c_str(), SE_FILE_OBJECT, kOwners | DACL_SECURITY_INFORMATION, &owner, &group, &list,
                              nullptr, &whole) != ERROR_SUCCESS) {
    return;
  }
  const std::unique_ptr<void, decltype(&::LocalFree)> held(whole, ::LocalFree);
  SECURITY_DESCRIPTOR_CONTROL control = 0;
  DWORD revision = 0;
  ::GetSecurityDescriptorControl(whole, &control, &revision);
  const DWORD inheritance =
      (control & SE_DACL_PROTECTED) != 0 ? PROTECTED_DACL_SECURITY_INFORMATION : UNPROTECTED_DACL_SECURITY_INFORMATION;
  const auto set = [&](DWORD right, DWORD parts) {
    HANDLE file = ::ReOpenFile(handle_of(*this), READ_CONTROL | right, win32::kShareAll, 0);
    if (file == INVALID_HANDLE_VALUE) return;
    ::SetSecurityInfo(file, SE_FILE_OBJECT, parts, owner, group, list, nullptr);
    ::CloseHandle(file);
  };
  set(WRITE_DAC, DACL_SECURITY_INFORMATION | inheritance);
  set(WRITE_OWNER, kOwners);  // Only an administrator may give a file away.
}

bool may_write(const std::filesystem::path& path) {
  return win32::checked(win32::open_existing(path, FILE_WRITE_DATA) != nullptr);
}

}  // namespace cairn
