#include "formats/gltf/gltf_data.hpp"

#include <meshoptimizer.h>

#include "base/text.hpp"
#include "formats/common/cursor.hpp"

namespace cairn::gltf {
namespace {

constexpr std::uint64_t kMaxElements = 1 << 28;

std::size_t size_of_component(std::uint64_t type) {
  if (type == int8 || type == uint8) return 1;
  if (type == int16 || type == uint16) return 2;
  if (type == uint32 || type == float32) return 4;
  throw Refusal(fmt::format("an accessor has the unknown componentType {}", type));
}

double read_component(Cursor& input, std::uint64_t type, bool normalized) {
  const auto scaled = [&]<typename T>(T value) {
    return normalized ? std::max(static_cast<double>(value) / std::numeric_limits<T>::max(), -1.0) : value;
  };
  if (type == float32) return static_cast<double>(input.read<float>());
  if (type == uint32) return input.read<std::uint32_t>();
  if (type == uint16) return scaled(input.read<std::uint16_t>());
  if (type == int16) return scaled(input.read<std::int16_t>());
  return type == uint8 ? scaled(input.read<std::uint8_t>()) : scaled(input.read<std::int8_t>());
}

/// Returns the bytes of `count` elements of `size` bytes, `stride` apart, from `offset`. It checks the range.
Bytes part_of(Bytes all, std::uint64_t offset, std::uint64_t count, std::size_t size, std::size_t stride,
              std::string_view what) {
  Cursor input(all);
  input.skip(offset);
  if (count > 0) input.skip(count - 1, stride);
  if (count > 0) input.skip(size);
  if (input.overran()) throw Refusal(fmt::format("{} reaches past the end of its data", what));
  return all.subspan(offset, input.offset() - offset);
}

Result<Buffer> from_base64(std::string_view text) {
  std::array<std::int8_t, 256> values{};
  values.fill(-1);
  std::int8_t next = 0;
  for (const char digit : std::string_view("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"))
    values[static_cast<std::uint8_t>(digit)] = next++;
  Buffer bytes;
  bytes.reserve(text.size() / 4 * 3 + 2);
  std::uint32_t bits = 0;
  int held = 0;
  for (const std::uint8_t digit : as_bytes(text)) {
    if (digit == '=' || digit <= ' ') continue;
    if (values[digit] < 0) return fail(ErrorCode::damaged, "a data: address is not valid base64");
    bits = bits << 6 | static_cast<std::uint8_t>(values[digit]);
    held += 6;
    if (held < 8) continue;
    held -= 8;
    bytes.push_back(static_cast<std::uint8_t>(bits >> held));
  }
  return bytes;
}

bool is_named_as_buffer(const std::filesystem::path& path) {
  const std::string extension = lower_case(path.extension().string());
  return extension == ".bin" || extension == ".glbin" || extension == ".glbuf";
}

}  // namespace

const Json& member(const Json& object, std::string_view name) {
  static const Json none;
  const auto found = object.find(name);
  return found != object.end() ? *found : none;
}

const Json& extension(const Json& object, std::string_view name) { return member(member(object, "extensions"), name); }

std::uint64_t whole(const Json& object, std::string_view name, std::optional<std::uint64_t> fallback) {
  const Json& value = member(object, name);
  if (value.is_null() && fallback) return *fallback;
  const double number = value.is_number() ? value.get<double>() : -1;
  if (number < 0 || number > 0x1p53 || number != std::floor(number))
    throw Refusal(fmt::format("a {} is missing, negative or not a whole number", name));
  return static_cast<std::uint64_t>(number);
}

glm::dvec4 numbers(const Json& object, std::string_view name, int count, glm::dvec4 fallback) {
  const Json& list = member(object, name);
  if (list.is_null()) return fallback;
  if (!list.is_array() || std::ssize(list) != count) throw Refusal(fmt::format("a {} is not {} numbers", name, count));
  for (int i = 0; i < count; ++i) fallback[i] = list[i].get<double>();
  return fallback;
}

Accessor::Accessor(Bytes packed, ComponentType type, int components, bool normalized)
    : bytes_(packed),
      stride_(components * size_of_component(type)),
      type_(type),
      components_(components),
      normalized_(normalized) {
  size_ = packed.size() / stride_;
}

glm::dvec4 Accessor::at(std::size_t element, int first) const {
  if (element >= size_)
    throw Refusal(fmt::format("element {} is needed of an accessor that has only {}", element, size_));
  const auto replaced = replaced_.find(element);
  const Bytes stored = bytes_.empty() ? bytes_ : bytes_.subspan(element * stride_);
  Cursor input(replaced != replaced_.end() ? replaced->second : stored);
  input.skip(first, size_of_component(type_));
  glm::dvec4 value(0, 0, 0, 1);
  for (int i = 0; i < std::min(components_ - first, 4); ++i) value[i] = read_component(input, type_, normalized_);
  return value;
}

Asset::Asset(Bytes file, Folder folder, ResourceBudget& budget) : budget_(budget), folder_(std::move(folder)) {
  const Bytes text = as_text(file).starts_with("glTF") ? split_glb(file) : file;
  require(budget_.parse_json(text));
  root_ = Json::parse(as_text(text));
}

/// Splits a .glb file into its chunks, and returns the JSON.
Bytes Asset::split_glb(Bytes file) {
  Cursor input(file);
  input.skip(4);
  const auto version = input.read<std::uint32_t>();
  const auto length = input.read<std::uint32_t>();
  if (!input.overran() && version != 2)
    throw Refusal(fmt::format("this is binary glTF of version {}; Cairn reads version 2", version),
                  ErrorCode::unsupported);
  Bytes text;
  while (!input.overran() && input.offset() < length) {
    const auto size = input.read<std::uint32_t>();
    const std::string_view type = as_text(input.take(4));
    const Bytes chunk = input.take(size);
    if (type == "JSON" && text.empty()) text = chunk;
    if (type.starts_with("BIN") && binary_chunk_.empty()) binary_chunk_ = chunk;
  }
  if (input.overran()) throw Refusal(ends_inside("a glTF chunk", input).value().message);
  return text;
}

const Json& Asset::item(std::string_view list, const Json& index) const {
  const Json& entries = member(root_, list);
  const double number = index.is_number() ? index.get<double>() : -1;
  if (!entries.is_array() || number < 0 || number >= static_cast<double>(entries.size()))
    throw Refusal(fmt::format("an index into its {} is missing or out of range", list));
  return entries[static_cast<std::size_t>(number)];
}

const Accessor& Asset::accessor(const Json& index, int fewest, int most) {
  const Json& entry = item("accessors", index);
  auto known = accessors_.find(&entry);
  if (known == accessors_.end()) known = accessors_.emplace(&entry, make_accessor(entry)).first;
  if (known->second.components_ < fewest || known->second.components_ > most)
    throw Refusal(fmt::format("accessor {} has the wrong type for its use", index.dump()));
  return known->second;
}

const Accessor* Asset::optional_accessor(const Json& owner, std::string_view name, int fewest, int most) {
  const Json& index = member(owner, name);
  return index.is_null() ? nullptr : &accessor(index, fewest, most);
}

const Accessor* Asset::attribute(const Json& primitive, const std::string& name, int fewest, int most) {
  if (has_draco(primitive)) {
    const auto& attributes = unpacked_draco(primitive).attributes;
    if (const auto found = attributes.find(name); found != attributes.end()) {
      if (found->second.components_ >= fewest && found->second.components_ <= most) return &found->second;
      throw Refusal(fmt::format("a mesh's Draco data has the wrong type for {}", name));
    }
  }
  return optional_accessor(member(primitive, "attributes"), name, fewest, most);
}

const Accessor* Asset::indices(const Json& primitive) {
  return has_draco(primitive) ? &unpacked_draco(primitive).indices : optional_accessor(primitive, "indices", 1, 1);
}

Accessor Asset::make_accessor(const Json& entry) {
  const std::map<std::string, int> widths{{"SCALAR", 1}, {"VEC2", 2}, {"VEC3", 3}, {"VEC4", 4}, {"MAT4", 16}};
  const auto width = widths.find(entry.at("type").get<std::string>());
  if (width == widths.end()) throw Refusal("an accessor has a type that a mesh cannot use");
  Accessor made;
  made.components_ = width->second;
  made.type_ = whole(entry, "componentType");
  made.size_ = whole(entry, "count");
  made.normalized_ = member(entry, "normalized") == true;
  const std::size_t size = made.components_ * size_of_component(made.type_);
  if (const Json& index = member(entry, "bufferView"); !index.is_null()) {
    made.stride_ = std::max<std::size_t>(whole(item("bufferViews", index), "byteStride", 0), size);
    made.bytes_ = part_of(view(index), whole(entry, "byteOffset", 0), made.size_, size, made.stride_, "an accessor");
  }
  if (made.size_ > kMaxElements)
    throw Refusal(fmt::format("an accessor passes the limit of {} elements", kMaxElements), ErrorCode::too_large);

  const Json& sparse = member(entry, "sparse");
  if (sparse.is_null()) return made;
  const std::uint64_t count = whole(sparse, "count");
  const auto packed = [&](const Json& part, std::size_t each) {
    return Cursor(part_of(view(member(part, "bufferView")), whole(part, "byteOffset", 0), count, each, each,
                          "a sparse accessor"));
  };
  const std::uint64_t place_type = whole(member(sparse, "indices"), "componentType");
  Cursor places = packed(member(sparse, "indices"), size_of_component(place_type));
  Cursor values = packed(member(sparse, "values"), size);
  require(budget_.hold(count, 80));
  for (std::uint64_t i = 0; i < count; ++i) {
    const double place = read_component(places, place_type, false);
    if (!(place >= 0 && place < static_cast<double>(made.size_))) throw Refusal("a sparse index is out of range");
    made.replaced_[static_cast<std::size_t>(place)] = values.take(size);
  }
  return made;
}

Bytes Asset::view(const Json& index) {
  const Json& entry = item("bufferViews", index);
  const Json& packing = extension(entry, "EXT_meshopt_compression");
  return packing.is_null() ? range_of(entry) : unpacked(packing);
}

Bytes Asset::range_of(const Json& view) {
  const Json& buffer = item("buffers", member(view, "buffer"));
  Bytes all = whole(view, "buffer") == 0 ? binary_chunk_ : Bytes();
  if (const Json& uri = member(buffer, "uri"); !uri.is_null()) {
    if (!loaded_.contains(&buffer)) {
      Result<Buffer> bytes = load(buffer, SideFile::data);
      if (!bytes) throw Refusal("a buffer cannot be read: " + bytes.error().message, bytes.error().code);
      loaded_[&buffer] = std::move(*bytes);
    }
    all = loaded_[&buffer];
  }
  return part_of(all, whole(view, "byteOffset", 0), whole(view, "byteLength"), 1, 1, "a buffer view");
}

Bytes Asset::unpacked(const Json& packing) {
  if (const auto known = loaded_.find(&packing); known != loaded_.end()) return known->second;
  const Bytes packed = range_of(packing);
  const std::uint64_t count = whole(packing, "count");
  const std::uint64_t stride = whole(packing, "byteStride");
  const Json& mode = member(packing, "mode");
  const Json& filter = member(packing, "filter");
  // meshoptimizer's decoders assert these conditions, so check them first.
  const bool indices = (mode == "INDICES" || (mode == "TRIANGLES" && count % 3 == 0)) && (stride == 2 || stride == 4);
  const bool attributes = mode == "ATTRIBUTES" && stride % 4 == 0 && stride > 0 && stride <= 256 &&
                          (filter != "OCTAHEDRAL" || stride <= 8) && (filter != "QUATERNION" || stride == 8);
  constexpr std::uint64_t kBestRatio = 256;
  if ((!indices && !attributes) || count * stride > kBestRatio * packed.size())
    throw Refusal("a compressed buffer view has a mode, stride or count that cannot be right");
  require(budget_.hold(count, stride));

  Buffer& plain = loaded_[&packing] = Buffer(count * stride);
  auto* decode = &meshopt_decodeVertexBuffer;
  if (mode == "INDICES") decode = meshopt_decodeIndexSequence;
  if (mode == "TRIANGLES") decode = meshopt_decodeIndexBuffer;
  if (decode(plain.data(), count, stride, packed.data(), packed.size()) != 0)
    throw Refusal("a compressed buffer view is damaged");
  if (attributes && filter == "OCTAHEDRAL") meshopt_decodeFilterOct(plain.data(), count, stride);
  if (attributes && filter == "QUATERNION") meshopt_decodeFilterQuat(plain.data(), count, stride);
  if (attributes && filter == "EXPONENTIAL") meshopt_decodeFilterExp(plain.data(), count, stride);
  return plain;
}

Result<Buffer> Asset::load(const Json& entry, SideFile kind) {
  const auto& uri = entry.at("uri").get_ref<const std::string&>();
  if (uri.starts_with("data:"))
    return from_base64(without_percent_escapes(std::string_view(uri).substr(uri.find(',') + 1)));
  CAIRN_ASSIGN(const std::filesystem::path path, folder_.search(uri, kind));
  CAIRN_ASSIGN(Buffer bytes, folder_.read(path));
  // Any bytes are valid vertices, so nothing in a file's content shows whether it belongs to the asset.
  if (kind == SideFile::data && !is_named_as_buffer(path) && member(entry, "byteLength") != bytes.size()) {
    return fail(ErrorCode::damaged, "'{}' is not a .bin file, and does not have the length that the model gives",
                quotable(uri));
  }
  return bytes;
}

}  // namespace cairn::gltf
