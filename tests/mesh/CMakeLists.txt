target_sources(cairn_tests PRIVATE
  mesher_test.cpp
  plain_mesher.cpp)
