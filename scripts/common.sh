# Shared by the other scripts, which source it: the Debian packages, and the build.
# shellcheck shell=bash

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

build_packages=(g++ cmake ninja-build pkg-config libcli11-dev libdeflate-dev libdraco-dev libexpected-dev libfmt-dev
  libglm-dev libhwy-dev liblz4-dev libmeshoptimizer-dev libopenexr-dev libspng-dev libsqlite3-dev libstb-dev libtbb-dev
  libxxhash-dev libzip-dev libzstd-dev nlohmann-json3-dev zlib1g-dev)
build_packages+=(glslang-tools libvulkan-dev libvulkan-volk-dev)
build_packages+=(fonts-roboto-unhinted libimgui-dev libsdl2-dev libx11-dev)
# shellcheck disable=SC2034 # The scripts that source this file use them.
{
  test_packages=(libgmock-dev libgtest-dev librapidcheck-dev mesa-vulkan-drivers vulkan-validationlayers)
  package_packages=(dpkg-dev file)
  test_packages+=("${package_packages[@]}" desktop-file-utils git jq man-db python3-distributed)
  test_packages+=(openbox x11-utils xclip xdotool xvfb)
  bench_packages=(libboost-dev libembree-dev libopenvdb-dev libtinygltf-dev libtinyobjloader-dev time xauth xvfb)
  web_packages=(dpkg-dev libfast-float-dev)
  browser_packages=(chromium firefox-esr)
  lint_packages=(clang-22 clang-format-19 clang-tidy-22 git mypy python3-numpy shellcheck)
}

# Installs whichever are missing of the packages that every build needs and those given.
install_packages() {
  local package missing=() as_root=()
  for package in "${build_packages[@]}" "$@"; do
    dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  echo "Installing ${missing[*]}" >&2
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# Installs the npm packages that a folder's package.json pins.
install_node_packages() {
  command -v npm >/dev/null || install_packages nodejs npm
  (cd "$1" && { npm ls >/dev/null 2>&1 || npm install >&2; })
}

# python_tools VERSION prints the prefix of a Python that has the tools for the Python package, which Debian lacks.
python_tools() {
  local prefix=$root/build/python/tools-$1
  [[ -x $prefix/bin/auditwheel ]] || micromamba create --yes --quiet --prefix "$prefix" --override-channels \
    --channel conda-forge "python=$1" pip numpy 'nanobind<3' scikit-build-core auditwheel patchelf distributed mypy >&2
  echo "$prefix"
}

# build TARGET [CMAKE OPTION...] builds one target in build/.
build() {
  local generator=(-G Ninja)
  [[ ! -e $root/build/CMakeCache.txt ]] || generator=()
  cmake -S "$root" -B "$root/build" "${generator[@]}" --log-level=WARNING "${@:2}" >&2
  cmake --build "$root/build" --parallel "$(nproc)" --target "$1" >&2
}
