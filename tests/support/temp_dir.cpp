#include "support/temp_dir.hpp"

#include <algorithm>
#include <fstream>
#include <random>
#include <sstream>
#include <stdexcept>

namespace cairn {

std::string file_contents(const std::filesystem::path& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot open " + path.string());
  std::ostringstream bytes;
  bytes << file.rdbuf();
  return std::move(bytes).str();
}

TempDir::TempDir() {
  while (path_.empty() || !create_directory(path_))
    path_ = std::filesystem::temp_directory_path() / ("cairn-test-" + std::to_string(std::random_device()()));
}

TempDir::~TempDir() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path TempDir::write(const std::filesystem::path& name, std::string_view bytes) const {
  std::ofstream file(path_ / name, std::ios::binary);
  if (!(file << bytes << std::flush)) throw std::runtime_error("cannot write " + name.string());
  return path_ / name;
}

std::vector<std::string> TempDir::names() const {
  std::vector<std::string> found;
  for (const auto& entry : std::filesystem::directory_iterator(path_))
    found.push_back(entry.path().filename().string());
  std::ranges::sort(found);
  return found;
}

}  // namespace cairn
