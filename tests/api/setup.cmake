target_sources(test_api PRIVATE engine/random_scene.cpp)
