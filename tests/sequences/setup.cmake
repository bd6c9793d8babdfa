target_sources(test_sequences PRIVATE engine/random_scene.cpp)
