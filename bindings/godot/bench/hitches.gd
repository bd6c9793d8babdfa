extends RefCounted
# What a game does to a level all the time. Each case is called before a frame, with that frame's
# number.

# For each method, its title.
const TITLES := {
	&"leave_alone": "Nothing",
	&"stream": "A new 65 × 65 height map comes, and an old one goes, every 20 frames",
	&"dig": "A cell of a grid map of 2,500 is dug every 10 frames",
	&"tween": "A goal's radius is tweened",
	&"carry": "A lone flock of 60 rides on a player who walks and turns",
}

var _level: Node3D
var _noise := FastNoiseLite.new()
var _chunks: Array[Node] = []
var _goal := VoleryGoal3D.new()
var _grid := GridMap.new()
var _player := Node3D.new()
var _next_land: Shape3D


func _init(level: Node3D) -> void:
	_level = level
	level.get_child(0).add_child(_goal)
	_goal.radius = 5
	_grid.mesh_library = MeshLibrary.new()
	_grid.mesh_library.create_item(0)
	_grid.mesh_library.set_item_shapes(0, [BoxShape3D.new(), Transform3D.IDENTITY])
	for i in 2500:
		_grid.set_cell_item(_cell(i), 0)
	level.add_child(_grid)
	var flock := VoleryFlock3D.new()
	flock.count = 60
	_player.position.y = 40
	_player.add_child(flock)
	level.add_child(_player)


# A game would load this on another thread, so it isn't timed.
func load_ahead(frame: int) -> void:
	if frame % 20 == 0:
		var land := HeightMapShape3D.new()
		land.map_width = 65
		land.map_depth = 65
		land.map_data = range(65 * 65).map(
			func(i: int) -> float: return 8 * _noise.get_noise_3d(i % 65 * 8, i / 8.0, frame)
		)
		_next_land = land


func leave_alone(_frame: int) -> void:
	pass


func stream(frame: int) -> void:
	if frame % 20 != 0:
		return
	var holder := CollisionShape3D.new()
	holder.shape = _next_land
	var chunk := StaticBody3D.new()
	chunk.position = Vector3(frame * 3 - 400, 60, 300)
	chunk.add_child(holder)
	_level.add_child(chunk)
	_chunks.append(chunk)
	if _chunks.size() > 4:
		_chunks.pop_front().free()


func dig(frame: int) -> void:
	if frame % 10 == 0:
		_grid.set_cell_item(_cell(frame), GridMap.INVALID_CELL_ITEM)


func tween(frame: int) -> void:
	_goal.radius = 5 + frame / 10.0


func carry(_frame: int) -> void:
	_player.translate(Vector3(0.1, 0, 0))
	_player.rotate_y(0.005)


static func _cell(index: int) -> Vector3i:
	return Vector3i(100 + index % 50, 30, 100 + floori(index / 50.0))
