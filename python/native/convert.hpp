#pragma once

// Conversions between Python's values and Cairn's. The Python layer has checked what users give, and passes options as
// a dict, vectors as tuples, paths as bytes and enumerations as numbers. All of these need the GIL.

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <filesystem>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "cairn/camera.hpp"
#include "cairn/image.hpp"
#include "cairn/losses.hpp"
#include "cairn/material.hpp"
#include "cairn/result.hpp"

namespace cairn::python {

namespace nb = nanobind;

/// A C-contiguous array. Give `const T` for an input.
template <typename T, typename... Shape>
using Dense = nb::ndarray<T, nb::c_contig, nb::device::cpu, Shape...>;

template <typename T, int Columns>
using Rows = Dense<T, nb::shape<-1, Columns>>;

/// Raises the subclass of `cairn.Error` that stands for the error's code.
[[noreturn]] void throw_error(const Error& error);

template <typename T>
T unwrap(Result<T> result) {
  if (!result) throw_error(result.error());
  if constexpr (!std::is_void_v<T>) return std::move(*result);
}

/// Guards an assumption about the sizes of arrays, which another thread could have reshaped.
void require(bool holds);

void load(nb::handle value, std::string& text);
void load(nb::handle value, std::filesystem::path& path);
void load(nb::handle value, Vec3i& cell);
void load(nb::handle value, Vec3d& point);
void load(nb::handle value, Box& box);
void load(nb::handle value, Size& size);
void load(nb::handle value, Color& color);
void load(nb::handle value, Material& material);
void load(nb::handle value, Camera& camera);

template <typename T>
  requires std::is_arithmetic_v<T> || std::is_enum_v<T>
void load(nb::handle value, T& number) {
  if constexpr (std::is_enum_v<T>) {
    number = static_cast<T>(nb::cast<int>(value));
  } else {
    number = nb::cast<T>(value);
  }
}

template <typename T>
void load(nb::handle value, std::optional<T>& given) {
  given.reset();
  if (!value.is_none()) load(value, given.emplace());
}

template <typename T>
void load(nb::handle value, std::vector<T>& list) {
  list.clear();
  for (const nb::handle item : value) load(item, list.emplace_back());
}

template <typename T>
T as(nb::handle value) {
  T loaded{};
  load(value, loaded);
  return loaded;
}

/// Sets `field` to an option, unless that is missing or None.
template <typename T>
void take(const nb::dict& options, const char* name, T& field) {
  if (options.contains(name) && !options[name].is_none()) load(options[name], field);
}

/// Bytes that are not UTF-8, as a file may hold, become replacement characters.
nb::object to_python(std::string_view text);
nb::object to_python(Vec3i cell);
nb::object to_python(Vec3d point);
nb::object to_python(const Box& box);  ///< None if it is empty.
nb::object to_python(const Material& material);
nb::object to_python(const Camera& camera);
nb::object to_python(const Losses& counts);

template <typename List>
nb::list list_of(const List& items) {
  nb::list list;
  for (const auto& item : items) list.append(to_python(item));
  return list;
}

/// Gives a vector to NumPy, without a copy, as an array of `Number`.
template <typename Number, typename T>
nb::object to_numpy(std::vector<T> values, std::initializer_list<std::size_t> shape) {
  values.reserve(1);  // An empty array needs an address too.
  auto kept = std::make_unique<std::vector<T>>(std::move(values));
  void* data = kept->data();
  const nb::capsule owner(kept.release(), [](void* each) noexcept { delete static_cast<std::vector<T>*>(each); });
  return nb::ndarray<nb::numpy, Number>(data, shape, owner).cast();
}

}  // namespace cairn::python
