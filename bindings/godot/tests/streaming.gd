extends "suite.gd"
# Ground that comes, goes and changes while the game runs.


func _floor_at(height):
	var land = made(HeightMapShape3D.new(), {"map_width": 65, "map_depth": 65})
	land.map_data = range(65 * 65).map(func(i): return height + 0.001 * (i % 2))
	return land


func _herd(parent, height):
	var species = made(VolerySpecies.new(), {"gait": "walk"})
	var keys = {"count": 10, "species": species, "home_radius": 3, "position": Vector3.UP * height}
	return made(VoleryFlock3D.new(), keys, parent)


func test_ground_that_changes_in_every_frame_is_still_noticed():
	var land = _floor_at(2)
	body_of(land)
	var herd = _herd(made(VoleryWorld3D.new()), 3)
	for frame in 90:
		await frames()
		land.map_data = _floor_at(3 + 0.001 * frame).map_data
	check(herd.get_center().y > 3)


func test_walkers_stay_on_a_chunk_that_is_swapped_for_another():
	var chunk = body_of(_floor_at(5))
	var herd = _herd(made(VoleryWorld3D.new()), 6)
	await frames(3)
	chunk.free()
	body_of(_floor_at(4))
	var lowest = INF
	for frame in 120:
		await frames()
		lowest = minf(lowest, herd.get_center().y)
	check(lowest > 4 and herd.get_center().y < 5, lowest)


func test_a_lone_herd_finds_ground_that_comes_late():
	var herd = _herd(self, 7)
	await frames(2)
	body_of(_floor_at(4))
	await frames(240)
	check(herd.get_center().y < 5)
