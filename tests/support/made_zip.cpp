#include "support/made_zip.hpp"

#include <zip.h>

#include <stdexcept>

#include "support/temp_dir.hpp"

namespace cairn {

std::string zip_of(const std::map<std::string, std::string>& files, ZipMethod method) {
  const TempDir folder;
  zip_t* zip = zip_open((folder / "made.zip").c_str(), ZIP_CREATE | ZIP_TRUNCATE, nullptr);
  for (const auto& [name, bytes] : files) {
    const zip_int64_t index = zip_file_add(zip, name.c_str(), zip_source_buffer(zip, bytes.data(), bytes.size(), 0), 0);
    zip_set_file_compression(zip, index, method == ZipMethod::stored ? ZIP_CM_STORE : ZIP_CM_DEFLATE, 1);
    if (method == ZipMethod::encrypted) zip_file_set_encryption(zip, index, ZIP_EM_TRAD_PKWARE, "password");
  }
  if (zip_close(zip) != 0) throw std::runtime_error(zip_strerror(zip));
  return folder.read("made.zip");
}

}  // namespace cairn
