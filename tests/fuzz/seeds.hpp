#pragma once

#include "cairn/world.hpp"
#include "fuzz/targets.hpp"
#include "store/material_names.hpp"

namespace cairn::fuzz {

Seeds vox_seeds();
Seeds vox_frame_seeds();
Seeds kv6_seeds();
Seeds kvx_seeds();
Seeds npy_seeds();
Seeds npz_seeds();
Seeds voxlap_seeds();
Seeds slab_seeds();
Seeds gzip_seeds();
Seeds cairn_seeds();

Seeds schematic_seeds();
Seeds entity_data_seeds();
Seeds save_chunk_seeds();
Seeds region_seeds();
Seeds zip_seeds();
Seeds save_folder_seeds();
Seeds block_state_seeds();
Seeds block_pattern_seeds();
Seeds block_table_seeds();
Seeds block_model_seeds();

Seeds bedrock_chunk_seeds();
Seeds mcstructure_seeds();

/// A manifest's record, a write batch, a table, a log and a level.dat.
Seeds leveldb_seeds();

/// A table's block, with its compression type and without its checksum.
Seeds leveldb_block_seeds();

Seeds bsp_seeds();
Seeds pak_seeds();
Seeds gltf_seeds();
Seeds draco_seeds();
Seeds image_seeds();
Seeds environment_map_seeds();
Seeds palette_seeds();
Seeds obj_seeds();

Seeds scene_seeds();
Seeds script_seeds();
Seeds settings_seeds();
Seeds camera_path_seeds();

Seeds chunk_seeds();

/// Deltas for `delta_base`, from after their checksums.
Seeds delta_seeds();
const Snapshot& delta_base();

/// A published world's packs, each as its name, its coding and its body before compression.
Seeds record_seeds();

/// What an unfinished job leaves: a tile and the materials of an import's journal, and a part's note.
Seeds job_note_seeds();
Seeds metadata_seeds();
Seeds write_back_seeds();

/// Returns the materials of the chunk seeds and the note seeds.
const MaterialNames& seed_materials();

}  // namespace cairn::fuzz
