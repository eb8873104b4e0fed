#pragma once

// A published world is a Merkle tree of files, its *packs*. See docs/web.md.

#include <optional>
#include <string>
#include <vector>

#include "store/node_codec.hpp"
#include "store/packer.hpp"

namespace cairn::published {

enum class PackKind : std::uint8_t { chunks, nodes, head, materials, model, textures };

/// Identifies a pack by its place and its content, so a name never stands for other bytes.
struct PackName {
  PackKind kind = PackKind::head;
  std::uint8_t tier = 0;
  std::uint8_t level = 0;  ///< That of its records in the index.
  Vec3i cell{0};           ///< The lowest corner of its records, in cells of that level.
  std::uint64_t hash = 0;

  /// Returns the file's path within the folder of packs.
  std::string path() const;

  /// The reverse of `path`, for the kinds that have no place.
  static std::optional<PackName> of_path(std::string_view path);

  PackName with_hash_of(Bytes file) const;

  /// Fails unless `file` is what this names.
  Result<void> check(Bytes file) const;

  friend bool operator==(const PackName&, const PackName&) = default;
};

void put_pack_name(Blob& out, const PackName& name);
PackName read_pack_name(Cursor& input);

/// A pack holds at most one node's children. A key says which pack, and which record of it.
struct Address {
  static constexpr int kRecordBits = 6;

  std::uint32_t pack = 0;  ///< In a file, an index into its links. In memory, a number of the `PackSource`.
  std::uint32_t record = 0;

  static constexpr Address of(StoredKey key) {
    const std::uint64_t serial = static_cast<std::uint64_t>(key) >> 4;
    return {static_cast<std::uint32_t>(serial >> kRecordBits),
            static_cast<std::uint32_t>(serial & ((1u << kRecordBits) - 1))};
  }
  constexpr StoredKey key(int level) const { return make_key(std::uint64_t{pack} << kRecordBits | record, level); }
};

struct PackContent {
  std::vector<PackName> links{};  ///< The packs that its records refer to.
  std::vector<Blob> records{};
};

/// How the bytes after a pack's signature are coded.
enum class Coding : std::uint8_t { zstandard, modelled };

Blob start_pack(Coding coding);
Result<std::pair<Coding, Bytes>> body_of_pack(Bytes file);

/// These two convert a pack of `Coding::zstandard`. Both are thread-safe, and files are untrusted input.
Blob encode_pack(const PackContent& content, Packer& packer);
Result<PackContent> decode_pack(Bytes file, Packer& packer);

tl::unexpected<Error> malformed_pack();

}  // namespace cairn::published
