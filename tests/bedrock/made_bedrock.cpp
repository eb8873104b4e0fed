#include "made_bedrock.hpp"

#include <fmt/format.h>
#include <libdeflate.h>

#include <algorithm>
#include <array>
#include <bit>
#include <fstream>
#include <memory>
#include <sstream>
#include <utility>

namespace cairn::made_bedrock {
namespace {

std::string varint(std::uint64_t value) {
  std::string bytes;
  for (; value > 127; value /= 128) bytes += static_cast<char>(128 + value % 128);
  return bytes + static_cast<char>(value);
}

std::string sized(const std::string& bytes) { return varint(bytes.size()) + bytes; }

std::string checksum(const std::string& bytes) {
  std::uint32_t crc = 0xFFFFFFFF;
  for (const char byte : bytes) {
    crc ^= static_cast<std::uint8_t>(byte);
    for (int bit = 0; bit < 8; ++bit) crc = crc / 2 ^ crc % 2 * 0x82F63B78;
  }
  return little_endian(std::rotl(~crc, 17) + 0xA282EAD8);
}

/// Writes each run of a byte as a literal and copies that overlap their output.
std::string snappy(const std::string& plain) {
  std::string packed = varint(plain.size());
  for (std::size_t at = 0, run = 0; at < plain.size(); at += run) {
    run = std::min({plain.find_first_not_of(plain[at], at), plain.size(), at + 65}) - at;
    packed += {'\0', plain[at]};
    if (run >= 5 && run <= 12) {
      packed += {static_cast<char>(4 * (run - 5) + 1), '\1'};
    } else if (run > 1) {
      packed += {static_cast<char>(4 * (run - 2) + 2), '\1', '\0'};
    }
  }
  return packed;
}

std::string compressed(const std::string& plain, Compression compression) {
  if (compression == Compression::none) return plain;
  if (compression == Compression::snappy) return snappy(plain);
  const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> packer(
      libdeflate_alloc_compressor(6), libdeflate_free_compressor);
  std::string packed(2 * plain.size() + 64, '\0');
  const auto compress = compression == Compression::zlib ? libdeflate_zlib_compress : libdeflate_deflate_compress;
  packed.resize(compress(packer.get(), plain.data(), plain.size(), packed.data(), packed.size()));
  return packed;
}

std::string internal_key(const Records::value_type& record, std::uint64_t sequence) {
  return record.first + little_endian(256 * sequence + (record.second ? 1 : 0), 8);
}

std::string table_file(const Records& records, std::uint64_t sequence, Compression compression,
                       std::size_t block_bytes) {
  std::string file;
  const auto append = [&](const Records& entries) {
    const std::string packed = compressed(table_block(entries, sequence), compression);
    std::string handle = varint(file.size()) + varint(packed.size());
    file += with_checksum(packed, compression);
    return handle;
  };
  Records index;
  Records open;
  std::size_t open_bytes = 0;
  for (const auto& [key, value] : records) {
    open[key] = value;
    open_bytes += value ? value->size() : 0;
    if (open_bytes < block_bytes && key != records.rbegin()->first) continue;
    index[key] = append(std::exchange(open, {}));
    open_bytes = 0;
  }
  std::string footer = append({});
  footer += append(index);
  footer.resize(40);
  return file + footer + little_endian(0xDB4775248B80FB57, 8);
}

std::string block_storage(const Cells& cells) {
  std::vector<std::string> palette{std::string("\n\0\0", 3) + block("air").payload};
  std::vector<int> places(4096);
  for (const auto& [cell, state] : cells) {
    places[256 * cell.x + 16 * cell.z + cell.y] = static_cast<int>(palette.size());
    palette.push_back(std::string("\n\0\0", 3) + block(state).payload);
  }
  return storage(places, palette);
}

}  // namespace

std::string little_endian(std::uint64_t value, int bytes) {
  std::string text;
  for (int i = 0; i < bytes; ++i) text += static_cast<char>(value >> (8 * i));
  return text;
}

Tag::Tag(int value) : Tag(3, little_endian(value)) {}
Tag::Tag(float value) : Tag(5, little_endian(std::bit_cast<std::uint32_t>(value))) {}
Tag::Tag(const std::string& value) : Tag(8, little_endian(value.size(), 2) + value) {}

Tag list(const std::vector<Tag>& items) {
  std::string payload = little_endian(items.empty() ? 0 : items[0].type, 1) + little_endian(items.size());
  for (const Tag& item : items) payload += item.payload;
  return {9, payload};
}

Tag compound(const Members& members) {
  std::string payload;
  for (const auto& [name, tag] : members) payload.append(1, tag.type).append(Tag(name).payload).append(tag.payload);
  return {10, payload + '\0'};
}

std::string root(const Members& members) { return std::string("\n\0\0", 3) + compound(members).payload; }

Tag block(const std::string& state) {
  const auto is_number = [](const std::string& text) {
    return text.find_first_not_of("0123456789") == std::string::npos;
  };
  const auto namespaced = [](const std::string& name) {
    return name.find(':') == std::string::npos ? fmt::format("minecraft:{}", name) : name;
  };
  if (const std::size_t colon = state.rfind(':'); colon != std::string::npos && is_number(state.substr(colon + 1)))
    return compound({{"name", namespaced(state.substr(0, colon))}, {"val", std::stoi(state.substr(colon + 1))}});
  std::istringstream rest(state.substr(0, state.find(']')));
  std::string name;
  std::getline(rest, name, '[');
  Members states;
  for (std::string key, value; std::getline(rest, key, '=') && std::getline(rest, value, ',');)
    states.emplace_back(key, is_number(value) ? Tag(std::stoi(value)) : Tag(value));
  return compound({{"name", namespaced(name)}, {"states", compound(states)}, {"version", 0x01145003}});
}

std::string block_entity(const std::string& id, Vec3i cell, Members more) {
  more.insert(more.begin(), {{"id", id}, {"x", cell.x}, {"y", cell.y}, {"z", cell.z}});
  return root(more);
}

std::string storage(const std::vector<int>& cells, const std::vector<std::string>& palette) {
  const int needed = static_cast<int>(std::bit_width(palette.size() - 1));
  const int small_bits = needed == 7 ? 8 : needed;
  const int bits = needed > 8 ? 16 : small_bits;
  std::string bytes(1, static_cast<char>(2 * bits));
  for (int first = 0; bits > 0 && first < 4096; first += 32 / bits) {
    std::uint64_t word = 0;
    for (int i = std::min(32 / bits, 4096 - first) - 1; i >= 0; --i) word = (word << bits) + cells[first + i];
    bytes += little_endian(word);
  }
  if (bits > 0) bytes += little_endian(palette.size());
  for (const std::string& entry : palette) bytes += entry;
  return bytes;
}

std::string sub_chunk(const std::vector<Cells>& layers, int version, int y) {
  std::string bytes = little_endian(version, 1);
  if (version >= 8) bytes += static_cast<char>(layers.size());
  if (version == 9) bytes += static_cast<char>(y);
  for (const Cells& layer : layers) bytes += block_storage(layer);
  return bytes;
}

std::string chunk_key(int x, int z, RecordKind kind, int y, int dimension) {
  return little_endian(x) + little_endian(z) + little_endian(dimension, dimension != 0 ? 4 : 0) +
         little_endian(kind, 1) + little_endian(y, kind == kSubChunk ? 1 : 0);
}

std::string with_checksum(const std::string& block, Compression compression) {
  const std::string typed = block + static_cast<char>(compression);
  return typed + checksum(typed);
}

std::string table_block(const Records& records, std::uint64_t sequence) {
  std::string bytes;
  std::string previous;
  for (const auto& record : records) {
    const std::string key = internal_key(record, sequence);
    const std::string value = record.second.value_or("");
    const std::size_t shared = std::ranges::mismatch(key, previous).in1 - key.begin();
    bytes += fmt::format("{}{}{}{}{}", varint(shared), varint(key.size() - shared), varint(value.size()),
                         key.substr(shared), value);
    previous = key;
  }
  return bytes + little_endian(0) + little_endian(1);
}

std::string write_batch(const Records& records, std::uint64_t sequence) {
  std::string bytes = little_endian(sequence, 8) + little_endian(records.size());
  for (const auto& [key, value] : records)
    bytes.append(1, value ? '\1' : '\0').append(sized(key)).append(value ? sized(*value) : "");
  return bytes;
}

std::string log_file(const std::vector<std::string>& records) {
  constexpr std::size_t kBlock = 32768;
  std::string file;
  for (const std::string& record : records) {
    std::size_t at = 0;
    do {
      if (const std::size_t left = kBlock - file.size() % kBlock; left < 7) file.append(left, '\0');
      const std::string piece = record.substr(at, kBlock - file.size() % kBlock - 7);
      const bool is_last = at + piece.size() == record.size();
      const int opening = is_last ? 1 : 2;
      const int continuing = is_last ? 4 : 3;
      const std::string typed = little_endian(at == 0 ? opening : continuing, 1) + piece;
      file.append(checksum(typed)).append(little_endian(piece.size(), 2)).append(typed);
      at += piece.size();
    } while (at < record.size());
  }
  return file;
}

Database::Database() : edits_{fmt::format("\1{}\2{}", sized("leveldb.BytewiseComparator"), varint(9000))} {}

std::string Database::add_table(const Records& records, int level, Compression compression, std::size_t block_bytes) {
  // The numbers fall, so that nothing but the sequence numbers can tell which table is newer.
  const std::size_t number = 8000 - tables_.size();
  std::string name = fmt::format("db/{:06}.ldb", number);
  tables_[name] = table_file(records, sequence_, compression, block_bytes);
  last_table_ = varint(level) + varint(number);
  edits_.push_back(fmt::format("\7{}{}{}{}", last_table_, varint(tables_[name].size()),
                               sized(internal_key(*records.begin(), sequence_)),
                               sized(internal_key(*records.rbegin(), sequence_))));
  ++sequence_;
  return name;
}

void Database::drop_last_table() { edits_.push_back(fmt::format("\6{}", last_table_)); }

void Database::add_to_log(const Records& records) {
  batches_.push_back(write_batch(records, sequence_));
  sequence_ += records.size();
}

Files Database::files() const {
  const std::string level =
      root({{"SpawnX", 1}, {"SpawnY", 32767}, {"SpawnZ", 1}, {"lastOpenedWithVersion", list({1, 20, 80, 0, 0})}});
  Files all = tables_;
  all["level.dat"] = little_endian(10) + little_endian(level.size()) + level;
  all["db/CURRENT"] = "MANIFEST-000001\n";
  all[kManifest] = log_file(edits_);
  all[kLog] = log_file(batches_);
  return all;
}

Files world_of(const Records& records) {
  Database database;
  database.add_table(records);
  return database.files();
}

void write_files(const std::filesystem::path& folder, const Files& files) {
  create_directories(folder / "db");
  for (const auto& [name, bytes] : files) std::ofstream(folder / name, std::ios::binary) << bytes;
}

std::string mcstructure(Vec3i size, const std::vector<std::string>& palette,
                        const std::vector<std::vector<int>>& layers, const Members& position_data,
                        const std::vector<Tag>& entities) {
  std::vector<Tag> entries;
  std::ranges::transform(palette, std::back_inserter(entries), block);
  std::vector<Tag> indices;
  indices.reserve(layers.size());
  for (const std::vector<int>& layer : layers) indices.push_back(list({layer.begin(), layer.end()}));
  const Tag blocks = compound({{"block_palette", list(entries)}, {"block_position_data", compound(position_data)}});
  return root({{"format_version", 1},
               {"size", list({size.x, size.y, size.z})},
               {"structure", compound({{"block_indices", list(indices)},
                                       {"entities", list(entities)},
                                       {"palette", compound({{"default", blocks}})}})},
               {"structure_world_origin", list({100, 64, -7})}});
}

}  // namespace cairn::made_bedrock
