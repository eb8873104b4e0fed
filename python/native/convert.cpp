#include "convert.hpp"

namespace cairn::python {

void throw_error(const Error& error) {
  const nb::object type = nb::module_::import_("cairn._errors").attr("BY_CODE")[static_cast<int>(error.code)];
  PyErr_SetObject(type.ptr(), to_python(error.message).ptr());
  throw nb::python_error();
}

void require(bool holds) {
  if (!holds) throw_error({ErrorCode::invalid_argument, "an array changed its shape during the call"});
}

void load(nb::handle value, std::string& text) {
  const nb::bytes bytes = nb::isinstance<nb::bytes>(value)
                              ? nb::borrow<nb::bytes>(value)
                              : nb::cast<nb::bytes>(value.attr("encode")("utf-8", "backslashreplace"));
  text.assign(bytes.c_str(), bytes.size());
}

void load(nb::handle value, std::filesystem::path& path) { path = as<std::string>(value); }
void load(nb::handle value, Vec3i& cell) { cell = {as<int>(value[0]), as<int>(value[1]), as<int>(value[2])}; }

void load(nb::handle value, Vec3d& point) {
  point = {as<double>(value[0]), as<double>(value[1]), as<double>(value[2])};
}

void load(nb::handle value, Box& box) { box = {as<Vec3i>(value[0]), as<Vec3i>(value[1])}; }
void load(nb::handle value, Size& size) { size = {as<int>(value[0]), as<int>(value[1])}; }

void load(nb::handle value, Color& color) {
  color = {as<std::uint8_t>(value[0]), as<std::uint8_t>(value[1]), as<std::uint8_t>(value[2])};
}

void load(nb::handle value, Material& material) {
  load(value.attr("color"), material.color);
  load(value.attr("opacity"), material.opacity);
  load(value.attr("emission"), material.emission);
  load(value.attr("roughness"), material.roughness);
  load(value.attr("metalness"), material.metalness);
  load(value.attr("palette_index"), material.palette_index);
  load(value.attr("block"), material.block);
  load(value.attr("_form_number"), material.form);
  load(value.attr("tint"), material.tint);
  load(value.attr("user_data"), material.user_data);
  load(value.attr("ior"), material.ior);
  load(value.attr("absorption"), material.absorption);
  load(value.attr("scattering"), material.scattering);
  load(value.attr("anisotropy"), material.anisotropy);
}

void load(nb::handle value, Camera& camera) {
  load(value[0], camera.eye);
  load(value[1], camera.target);
  load(value[2], camera.up);
  load(value[3], camera.fov_degrees);
  if (value[4].is_none()) return;
  camera.projection = Projection::orthographic;
  load(value[4], camera.height);
}

nb::object to_python(std::string_view text) {
  PyObject* made = PyUnicode_DecodeUTF8(text.data(), static_cast<Py_ssize_t>(text.size()), "replace");
  if (made == nullptr) throw nb::python_error();
  return nb::steal(made);
}

nb::object to_python(Vec3i cell) { return nb::make_tuple(cell.x, cell.y, cell.z); }
nb::object to_python(Vec3d point) { return nb::make_tuple(point.x, point.y, point.z); }

nb::object to_python(const Box& box) {
  if (box.empty()) return nb::none();
  return nb::make_tuple(to_python(box.min), to_python(box.max));
}

nb::object to_python(const Material& material) {
  const auto rgb = [](Color color) { return to_python(Vec3i(color.r, color.g, color.b)); };
  nb::dict fields;
  fields["color"] = rgb(material.color);
  fields["opacity"] = material.opacity;
  fields["emission"] = material.emission;
  fields["roughness"] = material.roughness;
  fields["metalness"] = material.metalness;
  fields["palette_index"] = material.palette_index ? nb::cast(*material.palette_index) : nb::none();
  fields["block"] = to_python(material.block);
  fields["form"] = static_cast<int>(material.form);
  fields["tint"] = rgb(material.tint);
  fields["user_data"] = material.user_data;
  fields["ior"] = material.ior;
  fields["absorption"] = material.absorption;
  fields["scattering"] = material.scattering;
  fields["anisotropy"] = material.anisotropy;
  return fields;
}

nb::object to_python(const Camera& camera) {
  return nb::make_tuple(to_python(camera.eye), to_python(camera.target), to_python(camera.up), camera.fov_degrees,
                        camera.projection == Projection::orthographic ? nb::cast(camera.height) : nb::none());
}

nb::object to_python(const Losses& counts) {
  nb::dict dict;
  for (const auto& [kind, count] : counts) dict[to_python(kind)] = count;
  return dict;
}

}  // namespace cairn::python
