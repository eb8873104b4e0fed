target_sources(cairn_tests PRIVATE corpus_test.cpp database_test.cpp made_bedrock.cpp translation_test.cpp)
