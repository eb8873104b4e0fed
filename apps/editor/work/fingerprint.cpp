#include "work/fingerprint.hpp"

#include <fmt/core.h>
#include <zlib.h>

#include <algorithm>
#include <fstream>
#include <vector>

namespace cairn::editor {
namespace {

bool is_whole_save(const Path& input) {
  std::error_code error;
  return is_directory(input, error) || lower_cased(input.filename().string()).starts_with("level.dat");
}

/// Returns the files that an input's voxels are read from, in sorted order.
std::vector<Path> source_files_of(const Path& input) {
  if (!is_whole_save(input)) return {input};
  std::vector<Path> files;
  std::error_code error;
  using Walk = std::filesystem::recursive_directory_iterator;
  for (Walk entry(is_directory(input, error) ? input : input.parent_path(), error); !error && entry != Walk();
       entry.increment(error)) {
    const std::string extension = lower_cased(entry->path().extension().string());
    if (extension == ".mca" || extension == ".mcc" || extension == ".ldb" || extension == ".log")
      files.push_back(entry->path());
  }
  std::ranges::sort(files);
  return files;
}

unsigned long checksum(unsigned long so_far, std::string_view bytes) {
  return crc32_z(so_far, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

}  // namespace

std::string fingerprint_of(const Path& input) {
  constexpr std::uintmax_t kMostBytesRead = std::uintmax_t{256} << 20;
  std::error_code error;
  unsigned long sum = 0;
  if (!is_whole_save(input) && file_size(input, error) <= kMostBytesRead) {
    std::ifstream file(input, std::ios::binary);
    for (std::string piece(1 << 16, 0); file;) {
      file.read(piece.data(), std::ssize(piece));
      sum = checksum(sum, std::string_view(piece).substr(0, file.gcount()));
    }
    return fmt::format("content {:08x}\n", sum);
  }
  for (const Path& file : source_files_of(input)) {
    sum = checksum(sum, fmt::format("{} {} {}\n", file.string(), file_size(file, error),
                                    last_write_time(file, error).time_since_epoch().count()));
  }
  return fmt::format("times {:08x}\n", sum);
}

bool has_changed_since(const Path& recovery_world, const Path& input, const std::string& fingerprint) {
  if (const Result<std::string> kept = read_text(fingerprint_file(recovery_world))) return *kept != fingerprint;
  std::error_code error;
  const auto edited = last_write_time(recovery_world, error);
  return std::ranges::any_of(source_files_of(input),
                             [&](const Path& file) { return last_write_time(file, error) > edited; });
}

}  // namespace cairn::editor
