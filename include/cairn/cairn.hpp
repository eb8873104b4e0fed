#pragma once

// All of Cairn's public interface.

#include "cairn/blocks.hpp"
#include "cairn/camera.hpp"
#include "cairn/edit.hpp"
#include "cairn/generator.hpp"
#include "cairn/geometry.hpp"
#include "cairn/grid_view.hpp"
#include "cairn/image.hpp"
#include "cairn/io.hpp"
#include "cairn/lod.hpp"
#include "cairn/material.hpp"
#include "cairn/pick.hpp"
#include "cairn/progress.hpp"
#include "cairn/render.hpp"
#include "cairn/result.hpp"
#include "cairn/scene.hpp"
#include "cairn/store.hpp"
#include "cairn/terrain.hpp"
#include "cairn/threads.hpp"
#include "cairn/world.hpp"
