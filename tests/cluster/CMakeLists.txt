target_sources(cairn_tests PRIVATE merge_test.cpp)

# Debian's Dask is for Debian's Python, which may not be the first on the PATH.
add_test(NAME Cluster.DaskRunsShardsAndOutlivesAKilledWorker
  COMMAND /usr/bin/python3 ${CMAKE_CURRENT_SOURCE_DIR}/dask_test.py)
set_tests_properties(Cluster.DaskRunsShardsAndOutlivesAKilledWorker PROPERTIES
  ENVIRONMENT CAIRN_PROGRAM=$<TARGET_FILE:cairn_cli> TIMEOUT 600)

add_test(NAME Cluster.TheSlurmRecipeEndsInAMergedWorldThoughAShardFails
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/slurm_test.sh $<TARGET_FILE:cairn_cli>)
