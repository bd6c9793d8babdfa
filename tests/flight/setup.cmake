target_sources(test_flight PRIVATE engine/random_scene.cpp)
