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
  test_packages+=("${package_packages[@]}" desktop-file-utils ffmpeg git jq man-db python3-distributed)
  test_packages+=(openbox x11-utils xclip xdotool xvfb)
  bench_packages=(libboost-dev libopenvdb-dev libtinygltf-dev libtinyobjloader-dev time xauth xvfb)
  web_packages=(dpkg-dev libfast-float-dev)
  windows_packages=(clang-19 dpkg-dev gcc-mingw-w64-x86-64-win32 libfast-float-dev lld-19 llvm-19 make mingw-w64-x86-64-dev tcl)
  # Without its preloader, Wine fails to start whenever the randomised heap lands on an address that Windows fixes.
  wine_packages=(llvm-19 unzip wine wine64 wine64-preloader)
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

# fetch_sources PACKAGE... unpacks Debian's source of each package in build/sources/PACKAGE. Of a package that is given as
# PACKAGE:FOLDER,FOLDER it takes only those folders, without Debian's patches. APT gets a state of its own, so the
# system's stays as it is.
fetch_sources() {
  local state=$root/build/sources/.apt-$$ wanted package folders
  local apt=(apt-get -qq -o "Dir::Etc::SourceList=$state/sources.list" -o Dir::Etc::SourceParts=/dev/null
    -o "Dir::State::Lists=$state/lists" -o "Dir::Cache=$state" -o "APT::Sandbox::User=$(id -un)")
  rm -rf "$state"
  for wanted; do
    package=${wanted%:*}
    [[ ! -d $root/build/sources/$package ]] || continue
    if [[ ! -d $state ]]; then
      mkdir -p "$state/lists/partial"
      # shellcheck disable=SC2016 # They are APT's fields.
      apt-get indextargets --no-release-info 'Identifier: Packages' 'Release: bookworm' 'Component: main' \
        --format 'deb-src [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $(REPO_URI) $(RELEASE) main' |
        sort -u >"$state/sources.list"
      "${apt[@]}" update >&2
    fi
    (cd "$state" && "${apt[@]}" source --only-source --download-only "$package" >&2)
    if [[ $wanted == *:* ]]; then
      IFS=, read -ra folders <<<"${wanted#*:}"
      mkdir "$state/$package"
      tar -xf "$state/${package}_"*.orig.tar.?z -C "$state/$package" --strip-components=1 --wildcards \
        --no-wildcards-match-slash "${folders[@]/#/*/}"
    else
      dpkg-source --no-check --no-copy -q -x "$state/${package}_"*.dsc "$state/$package"
    fi
    # Another script may have fetched it meanwhile.
    mv --no-clobber --no-target-directory "$state/$package" "$root/build/sources/$package"
  done
  rm -rf "$state"
}

# python_tools VERSION prints the prefix of a Python that has the tools for the Python package, which Debian lacks.
python_tools() {
  local prefix=$root/build/python/tools-$1
  [[ -x $prefix/bin/auditwheel ]] || micromamba create --yes --quiet --prefix "$prefix" --override-channels \
    --channel conda-forge "python=$1" pip numpy 'nanobind<3' scikit-build-core auditwheel patchelf distributed mypy >&2
  echo "$prefix"
}

# Prints the prefix of Embree 4, which Debian lacks.
embree_prefix() {
  local prefix=$root/build/bench/embree-4
  [[ -e $prefix/lib/libembree4.so ]] ||
    micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge embree=4 >&2
  echo "$prefix"
}

# build TARGET [CMAKE OPTION...] builds one target in build/.
build() {
  local generator=(-G Ninja)
  [[ ! -e $root/build/CMakeCache.txt ]] || generator=()
  cmake -S "$root" -B "$root/build" "${generator[@]}" --log-level=WARNING "${@:2}" >&2
  cmake --build "$root/build" --parallel "$(nproc)" --target "$1" >&2
}
