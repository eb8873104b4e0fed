#include "publish/pack.hpp"

#include "base/error.hpp"
#include "store/packer.hpp"

namespace cairn::published {
namespace {

constexpr std::string_view kSignature = "CairnPk1";

}  // namespace

Blob encode_pack(std::uint32_t number, std::span<const Blob> records) {
  Blob content;
  for (const Blob& record : records) put_text(content, as_text(record));
  Blob file = sealed(number, content);
  file.insert(file.begin(), kSignature.begin(), kSignature.end());
  return file;
}

Result<std::vector<Bytes>> decode_pack(std::uint32_t number, Bytes file) {
  if (!as_text(file).starts_with(kSignature))
    return fail(ErrorCode::damaged, "the server sent something else in its place");
  CAIRN_ASSIGN(const Bytes content, unsealed(number, file.subspan(kSignature.size())));
  std::vector<Bytes> records;
  Cursor input(content);
  while (input.remaining() != 0) records.push_back(input.take(read_varint(input)));
  if (input.overran()) return fail(ErrorCode::damaged, "it ends inside a record");
  return records;
}

}  // namespace cairn::published
