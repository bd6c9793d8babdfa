@tool
extends RefCounted
# Keeps the part of the level that reaches into one world's box in its scene, as obstacles. A mesh
# or a terrain that comes while the world runs is baked on another thread first.

const Level := preload("level_3d.gd")
const Simulation := preload("simulation.gd")
const Solid := preload("solid_3d.gd")
const Space := preload("space_3d.gd")

# No node's name starts with this.
const PREFIX := "obstacles.:"
# Where a run has to repeat, a solid comes in this many frames after its bake began.
const FRAMES_FOR_A_BAKE := 30


class Bake:
	var ticket := 0
	var started_at := Engine.get_process_frames()
	# For the path of each piece that waits for it, its keys.
	var waiting := {}
	# It is around those pieces, in the scene's axes.
	var box: AABB
	# For the path of each freed piece that stays in the scene until then, the box around it.
	var replaced := {}


# Whether new solids are baked on another thread, and whether they are baked for boids that land.
var bakes_ahead := false
var has_landers := false
# Counts the pieces that have come in, and the bodies that have come near, as ground below the box.
var arrivals := 0

var _simulation: Simulation
var _level: Level
var _to_scene: Transform3D
# In the scene's axes. It is null for all of space.
var _reach: Variant = null
var _global_reach: AABB
# For each body, the names of its pieces that have to be placed again, as keys.
var _stale := {}
# For each body that has any in the scene or on their way, its pieces' solids by their names.
var _solids := {}
# Its keys are the bodies that have been counted as near.
var _near := {}
# By their solids.
var _bakes := {}
# For the path of each piece that changed again while it was baked, its body and its name.
var _postponed := {}
# For the path of each mesh or terrain, the box around it.
var _boxes := {}
# The paths of those that have gone in this frame.
var _freed := PackedStringArray()
var _spent_tickets := PackedInt64Array()


func _init(simulation: Simulation) -> void:
	_simulation = simulation


func clear() -> void:
	for body: Level.Body in _solids.keys():
		for piece: String in _solids[body].keys():
			_drop(body, piece)
	_stale.clear()
	_near.clear()
	_finish_all(_bakes.keys())
	if _level:
		_level.changed.disconnect(_note_change)
	_level = null


func node_of(path: String) -> Node3D:
	return _level.node_numbered(path.get_slice(":", 1).to_int()) if _level else null


func look_around(least_frames: int) -> void:
	if _level:
		_level.look_around(least_frames)


# `box` is the world's, or null for all of space. Bodies within `slack` of it are taken in too, so
# that a box that moves needn't search the level each time.
func follow(world: Node3D, to_scene: Transform3D, box: Variant, slack: float) -> void:
	var is_new_level: bool = not _level or _level.mask != world.collision_mask
	if is_new_level:
		clear()
		_level = Level.of(world.get_viewport(), world.collision_mask)
		_level.changed.connect(_note_change)
	var is_covered: bool = box == _reach or (slack > 0 and box and _reach and _reach.encloses(box))
	var has_moved := to_scene != _to_scene
	if is_new_level or has_moved or not is_covered:
		_to_scene = to_scene
		_reach = box.grow(slack) if box else null
		_global_reach = to_scene.affine_inverse() * _reach if box else AABB()
		for body in _level.bodies:
			if body in _solids or _reaches(body):
				_note_change(body, body.pieces.keys())
	_level.follow()
	for ticket in _spent_tickets:
		_simulation.engine().release_bake(ticket)
	_spent_tickets.clear()
	for body: Level.Body in _stale:
		for piece: String in _stale[body]:
			_place(body, piece)
	_stale.clear()
	_drop_freed()


# Puts in the solids whose bakes are done. If the run `repeats`, their frames decide that.
func take_bakes(repeats: bool) -> void:
	var is_done := func(solid: Solid) -> bool:
		var bake: Bake = _bakes[solid]
		if repeats:
			return Engine.get_process_frames() - bake.started_at >= FRAMES_FOR_A_BAKE
		return _simulation.engine().is_baked(bake.ticket, false)
	if _bakes:
		_finish_all(_bakes.keys().filter(is_done))


# Waits for the solids that reach into a box in the scene's axes, or with null for all.
func wait_for_bakes(box: Variant) -> void:
	var is_wanted := func(solid: Solid) -> bool:
		return box == null or _bakes[solid].box.intersects(box)
	while _bakes.keys().any(is_wanted):
		_finish_all(_bakes.keys().filter(is_wanted))


func _reaches(body: Level.Body) -> bool:
	return _reach == null or body.is_unbounded or body.box.intersects(_global_reach)


func _note_change(body: Level.Body, pieces: Array) -> void:
	if body in _solids or _reaches(body):
		var names: Dictionary = _stale.get_or_add(body, {})
		for piece: String in pieces:
			names[piece] = true
	elif body.pieces.is_empty():
		_near.erase(body)
	elif body not in _near and body.box.intersects(_global_reach.grow(_global_reach.size.y)):
		_near[body] = true
		arrivals += 1


# What lies outside the box is left out, since a mesh takes time to bake.
func _place(body: Level.Body, piece: String) -> void:
	if piece not in body.pieces:
		_drop(body, piece)
		return
	var solid: Solid = body.pieces[piece][0]
	var transform: Transform3D = _to_scene * body.transform * body.pieces[piece][1]
	var box: Variant = (
		null if solid.bounds() == null else (transform * solid.bounds()).grow(Level.SKIN)
	)
	if (
		Space.is_flat(transform)
		or solid.is_empty()
		or (box and _reach and not box.intersects(_reach))
	):
		_drop(body, piece)
		return
	var path := _path_of(body, piece)
	var solids: Dictionary = _solids.get_or_add(body, {})
	var is_new: bool = solids.get(piece) != solid
	# A piece that changes faster than it bakes would otherwise never come in.
	if is_new and solids.get(piece) in _bakes and path in _bakes[solids[piece]].waiting:
		_postponed[path] = [body, piece]
		_bakes[solids[piece]].box = _bakes[solids[piece]].box.merge(box if box else AABB())
		return
	for bake: Bake in _bakes.values():
		bake.replaced.erase(path)
	if solid.needs_baking():
		_boxes[path] = box
	arrivals += int(is_new)
	var was_waiting := _stop_waiting(solids.get(piece), path)
	solids[piece] = solid
	var keys := solid.keys_at(transform)
	if not (bakes_ahead and solid.needs_baking() and (is_new or was_waiting)):
		_simulation.put(path, keys)
		return
	if solid not in _bakes:
		_bakes[solid] = _start_bake(keys, box)
	_bakes[solid].waiting[path] = keys
	_bakes[solid].box = _bakes[solid].box.merge(box)


func _drop(body: Level.Body, piece: String) -> void:
	if body not in _solids or piece not in _solids[body]:
		return
	var path := _path_of(body, piece)
	_stop_waiting(_solids[body][piece], path)
	_postponed.erase(path)
	if path in _boxes:
		_freed.append(path)
	else:
		_simulation.drop(path)
	_solids[body].erase(piece)
	if _solids[body].is_empty():
		_solids.erase(body)


func _drop_freed() -> void:
	for path in _freed:
		_drop_or_hold(path, _boxes[path])
		_boxes.erase(path)
	_freed.clear()


# A mesh or terrain stays while another is baked in its place, or walkers would fall through.
func _drop_or_hold(path: String, box: AABB) -> void:
	for bake: Bake in _bakes.values():
		if bake.waiting and bake.box.intersects(box):
			bake.replaced[path] = box
			bake.box = bake.box.merge(box)
			return
	_simulation.drop(path)


# Returns whether the piece was waiting. Its solid may be null.
func _stop_waiting(solid: Solid, path: String) -> bool:
	return solid in _bakes and _bakes[solid].waiting.erase(path)


func _start_bake(keys: Dictionary, box: AABB) -> Bake:
	var scene := {"world.size": Space.SIZE, "species.a.gait": "walk" if has_landers else "fly"}
	for key: String in keys:
		scene["obstacles.a." + key] = keys[key]
	var bake := Bake.new()
	bake.ticket = _simulation.engine().start_bake(scene)
	bake.box = box
	return bake


# A bake is held until the scene has been sent, and so has it.
func _finish_all(solids: Array) -> void:
	for solid: Solid in solids:
		var bake: Bake = _bakes[solid]
		_bakes.erase(solid)
		_spent_tickets.append(bake.ticket)
		_simulation.engine().is_baked(bake.ticket, not bake.waiting.is_empty())
		for path: String in bake.replaced:
			if bake.waiting:
				_simulation.drop(path)
			else:
				_drop_or_hold(path, bake.replaced[path])
		for path: String in bake.waiting:
			_simulation.put(path, bake.waiting[path])
			if path in _postponed:
				var later: Array = _postponed[path]
				_postponed.erase(path)
				_place(later[0], later[1])
	_drop_freed()


static func _path_of(body: Level.Body, piece: String) -> String:
	return "%s%d:%s" % [PREFIX, body.number, piece]
