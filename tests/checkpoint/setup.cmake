target_sources(test_checkpoint PRIVATE engine/random_scene.cpp)
