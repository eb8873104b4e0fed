#pragma once

#include <fmt/format.h>
#include <libdeflate.h>
#include <unistd.h>

#include <cmath>
#include <fstream>

#include "formats/minecraft/chunk_status.hpp"
#include "formats/minecraft/region_file.hpp"
#include "harness.hpp"

namespace cairn::bench {

namespace fs = std::filesystem;

inline fs::path shared_path(const fs::path& name) { return corpus_file("../..") / name; }

inline void put_big_endian(std::uint8_t* at, std::size_t value) {
  for (int byte = 0; byte < 4; ++byte) at[byte] = static_cast<std::uint8_t>(value >> (24 - 8 * byte));
}

/// A save in a temporary folder. Its one region repeats the finished chunks of a real one, and is linked under as many
/// names as needed.
class TiledSave {
 public:
  TiledSave(const fs::path& source, int regions) : regions_(regions) {
    const std::vector<Buffer> chunks = finished_chunks(source);
    const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> packer(
        libdeflate_alloc_compressor(6), libdeflate_free_compressor);
    std::vector<std::uint8_t> file(minecraft::kRegionHeaderBytes);
    for (std::size_t slot = 0; slot < minecraft::kRegionSlots; ++slot) {
      Buffer plain = chunks[slot % chunks.size()];
      minecraft::NbtTree tree;
      const minecraft::ChunkNbt chunk(*must(tree.parse(plain, plain.size())));
      put_big_endian(&plain[chunk["xPos"].raw().data() - as_text(plain).data()], slot % 32);
      put_big_endian(&plain[chunk["zPos"].raw().data() - as_text(plain).data()], slot / 32);
      Buffer& packed = packed_.emplace_back(plain.size());
      packed.resize(libdeflate_zlib_compress(packer.get(), plain.data(), plain.size(), packed.data(), packed.size()));
      const std::size_t start = file.size();
      const std::size_t sectors = (packed.size() + 5 + 4095) / 4096;
      file.resize(start + 4096 * sectors);
      put_big_endian(&file[4 * slot], start / 4096 << 8 | sectors);
      put_big_endian(&file[start], packed.size() + 1);
      file[start + 4] = 2;
      std::ranges::copy(packed, &file[start + 5]);
    }
    fs::create_directories(save());
    std::ofstream(save() / "r.0.0.mca", std::ios::binary) << as_text(file);
    const auto side = static_cast<int>(std::ceil(std::sqrt(regions)));
    for (int i = 1; i < regions; ++i)
      fs::create_hard_link(save() / "r.0.0.mca", save() / fmt::format("r.{}.{}.mca", i % side, i / side));
  }
  TiledSave(const TiledSave&) = delete;
  TiledSave& operator=(const TiledSave&) = delete;
  ~TiledSave() {
    std::error_code ignored;
    fs::remove_all(folder_, ignored);
  }

  fs::path save() const { return folder_ / "save/region"; }
  fs::path world() const { return folder_ / "world.cairn"; }
  double chunks() const { return 1.0 * regions_ * minecraft::kRegionSlots; }

  /// Inflates every chunk from memory into one buffer.
  void inflate_all() const {
    for (int region = 0; region < regions_; ++region) {
      for (const Buffer& packed : packed_) inflate(packed);
    }
  }

  void import(int threads) const {
    with_threads(threads, [&] { must(import_minecraft(save(), world(), {}, {.overwrite = true})); });
  }

 private:
  Bytes inflate(Bytes packed) const {
    std::size_t size = 0;
    if (libdeflate_zlib_decompress(inflater_.get(), packed.data(), packed.size(), plain_.data(), plain_.size(),
                                   &size) != LIBDEFLATE_SUCCESS) {
      throw std::runtime_error("a chunk does not inflate");
    }
    return Bytes(plain_).first(size);
  }

  std::vector<Buffer> finished_chunks(const fs::path& source) const {
    const minecraft::RegionFile region(source);
    minecraft::RecordParser parser;
    std::vector<Buffer> chunks;
    for (const auto& record : must(region.read(must(region.used_slots()), {}))) {
      if (minecraft::stage_of(must(parser.parse(record))) != minecraft::ChunkStage::finished) continue;
      const Bytes plain = inflate(record.bytes);
      chunks.emplace_back(plain.begin(), plain.end());
    }
    return chunks;
  }

  fs::path folder_ = fs::temp_directory_path() / fmt::format("cairn-bench-{}-save", getpid());
  int regions_;
  std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> inflater_{
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor};
  mutable Buffer plain_ = Buffer(1 << 20);
  std::vector<Buffer> packed_;
};

}  // namespace cairn::bench
