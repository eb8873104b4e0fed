#include "site/pack.hpp"

#include <xxhash.h>

#include "base/error.hpp"
#include "base/text.hpp"
#include "platform/numbers.hpp"

namespace cairn::published {
namespace {

constexpr std::string_view kSignature = "CairnPk2";
constexpr std::size_t kMaxPlainPack = std::size_t{1} << 30;
constexpr auto kKindNames =
    std::to_array<std::string_view>({"chunks", "nodes", "head", "materials", "model", "textures"});

/// A folder has the chunks of 128 x 128 columns of them, so that none grows with the world.
constexpr int kFolderShift = 7;

bool has_place(PackKind kind) { return kind == PackKind::chunks || kind == PackKind::nodes; }

void put_signed(Blob& out, std::int64_t value) { put_varint(out, value < 0 ? -2 * value - 1 : 2 * value); }

int read_signed(Cursor& input) {
  const std::uint64_t value = read_varint(input);
  return static_cast<int>((value & 1) != 0 ? ~(value >> 1) : value >> 1);
}

}  // namespace

std::string PackName::path() const {
  if (!has_place(kind)) return fmt::format("{}.{:016x}.bin", kKindNames[static_cast<std::size_t>(kind)], hash);
  const std::string folder = kind == PackKind::nodes
                                 ? fmt::format("nodes{}", level)
                                 : fmt::format("{}.{}", cell.x >> kFolderShift, cell.z >> kFolderShift);
  return fmt::format("tier{}/{}/{}.{}.{}.{:016x}.bin", tier, folder, cell.x, cell.y, cell.z, hash);
}

std::optional<PackName> PackName::of_path(std::string_view path) {
  for (std::size_t kind = 0; kind < kKindNames.size(); ++kind) {
    PackName name{.kind = static_cast<PackKind>(kind)};
    const std::string prefix = fmt::format("{}.", kKindNames[kind]);
    if (has_place(name.kind) || !has_hex_digits_between(path, prefix, 16, ".bin")) continue;
    read_number(path.substr(prefix.size(), 16), name.hash, 16);
    return name;
  }
  return std::nullopt;
}

PackName PackName::with_hash_of(Bytes file) const {
  PackName name = *this;
  name.hash = XXH3_64bits(file.data(), file.size());
  return name;
}

Result<void> PackName::check(Bytes file) const {
  CAIRN_TRY(body_of_pack(file));
  if (with_hash_of(file).hash == hash) return {};
  return fail(ErrorCode::damaged, "its checksum is wrong");
}

void put_pack_name(Blob& out, const PackName& name) {
  put(out, name.kind);
  put(out, name.hash);
  if (!has_place(name.kind)) return;
  put(out, std::array{name.tier, name.level});
  for (int axis = 0; axis < 3; ++axis) put_signed(out, name.cell[axis]);
}

PackName read_pack_name(Cursor& input) {
  PackName name{.kind = std::min(input.read<PackKind>(), PackKind::textures)};
  name.hash = input.read<std::uint64_t>();
  if (!has_place(name.kind)) return name;
  name.tier = input.read<std::uint8_t>();
  name.level = input.read<std::uint8_t>();
  for (int axis = 0; axis < 3; ++axis) name.cell[axis] = read_signed(input);
  return name;
}

Blob start_pack(Coding coding) {
  Blob file(kSignature.begin(), kSignature.end());
  put(file, coding);
  return file;
}

Result<std::pair<Coding, Bytes>> body_of_pack(Bytes file) {
  if (file.size() <= kSignature.size() || !as_text(file).starts_with(kSignature))
    return fail(ErrorCode::damaged, "something else is in its place");
  return std::pair(static_cast<Coding>(file[kSignature.size()]), file.subspan(kSignature.size() + 1));
}

Blob encode_pack(const PackContent& content, Packer& packer) {
  Blob plain;
  put_varint(plain, content.links.size());
  for (const PackName& link : content.links) put_pack_name(plain, link);
  for (const Blob& record : content.records) put_text(plain, as_text(record));
  Blob file = start_pack(Coding::zstandard);
  put_bytes(file, packer.pack({&plain, 1}));
  return file;
}

Result<PackContent> decode_pack(Bytes file, Packer& packer) {
  CAIRN_ASSIGN(const auto body, body_of_pack(file));
  if (body.first != Coding::zstandard) return malformed_pack();
  CAIRN_ASSIGN(const Buffer plain, packer.unpack(body.second, kMaxPlainPack));
  Cursor input(plain);
  PackContent content;
  for (std::uint64_t left = read_varint(input); left != 0 && !input.overran(); --left)
    content.links.push_back(read_pack_name(input));
  while (input.remaining() != 0) {
    const Bytes record = input.take(read_varint(input));
    if (record.empty()) return malformed_pack();
    content.records.emplace_back(record.begin(), record.end());
  }
  if (input.overran()) return malformed_pack();
  return content;
}

tl::unexpected<Error> malformed_pack() { return fail(ErrorCode::damaged, "its content breaks the format's rules"); }

}  // namespace cairn::published
