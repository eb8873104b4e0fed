target_sources(cairn_tests PRIVATE lod_group_test.cpp many_models_test.cpp set_model_test.cpp)
