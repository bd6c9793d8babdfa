@tool
extends RefCounted
# Keeps the level's colliders in the scene as obstacles. Godot tells no one when a body moves or
# changes, so those that are known to move are looked at for each step, and the others in turn.

const Colliders := preload("colliders_3d.gd")
const Simulation := preload("simulation.gd")
const Solid := preload("solid_3d.gd")

# No node's name starts with this.
const PREFIX := "obstacles.:"
const LOOKS_PER_FRAME := 12
const FRAMES_BETWEEN_COMPARISONS := 10


class Body:
	var node: Node3D
	var number := 0
	var transform: Transform3D
	var signature: Variant = null
	var compared_at := 0
	var edited := false
	# For each piece's name, a solid and its transform within the node.
	var pieces := {}

	func on_shape_changed() -> void:
		edited = true


var _simulation: Simulation
var _bodies: Array[Body] = []
var _by_node := {}
var _by_number := {}
var _moving := {}
var _fresh: Array[Body] = []
var _turn := 0
var _numbers := 0
var _mask := 0
var _to_scene: Transform3D
# The box's two corners.
var _reach := PackedVector3Array()


func _init(simulation: Simulation) -> void:
	_simulation = simulation


func add(node: Node) -> void:
	if not Colliders.is_collider(node) or node in _by_node:
		return
	var body := Body.new()
	_numbers += 1
	body.node = node
	body.number = _numbers
	_by_node[node] = body
	_by_number[body.number] = body
	_bodies.append(body)
	_fresh.append(body)


func remove(node: Node) -> void:
	var body: Body = _by_node.get(node)
	if not body:
		return
	_by_node.erase(node)
	_by_number.erase(body.number)
	_bodies.erase(body)
	_fresh.erase(body)
	_moving.erase(body)
	_set_pieces(body, {})


func clear() -> void:
	for body: Body in _bodies:
		_set_pieces(body, {})
	for collection: Variant in [_bodies, _by_node, _by_number, _fresh, _moving]:
		collection.clear()


func node_of(path: String) -> Node3D:
	var body: Body = _by_number.get(path.get_slice(":", 1).to_int())
	return body.node if body else null


func follow(mask: int, to_scene: Transform3D, reach: PackedVector3Array) -> void:
	if mask != _mask or to_scene != _to_scene or reach != _reach:
		_fresh = _bodies.duplicate()
	_mask = mask
	_to_scene = to_scene
	_reach = reach
	var solids := {}
	for body: Body in _fresh:
		_compare(body, solids)
		_place(body)
	_fresh.clear()
	for body: Body in _moving:
		if body.node.global_transform != body.transform:
			_place(body)


# Looks at as many bodies as are due in that many frames.
func look_around(frames: int) -> void:
	var solids := {}
	var now := Engine.get_process_frames()
	for i in mini(LOOKS_PER_FRAME * frames, _bodies.size()):
		_turn = (_turn + 1) % _bodies.size()
		var body := _bodies[_turn]
		if body.signature == null:
			continue  # `follow` has yet to meet it
		var is_due := body.edited or now - body.compared_at >= FRAMES_BETWEEN_COMPARISONS
		if is_due and _compare(body, solids):
			_place(body)
		elif body.node.global_transform != body.transform:
			_moving[body] = true
			_place(body)


# Returns whether its shapes have changed. `solids` has those that were made in this frame.
func _compare(body: Body, solids: Dictionary) -> bool:
	body.compared_at = Engine.get_process_frames()
	var signature := Colliders.signature_of(body.node, _mask)
	if signature == body.signature and not body.edited:
		return false
	body.signature = signature
	body.edited = false
	var pieces := {} if signature.is_empty() else Colliders.pieces_of(body.node, signature)
	for piece: Array in pieces.values():
		if piece[0] is Resource and not piece[0].changed.is_connected(body.on_shape_changed):
			piece[0].changed.connect(body.on_shape_changed)
		if piece[0] not in solids:
			solids[piece[0]] = Solid.new(piece[0])
		piece[0] = solids[piece[0]]
	_set_pieces(body, pieces)
	if not pieces.is_empty() and Colliders.may_move(body.node):
		_moving[body] = true
	return true


func _set_pieces(body: Body, pieces: Dictionary) -> void:
	for piece: String in body.pieces:
		if piece not in pieces:
			_simulation.drop(_path_of(body, piece))
	body.pieces = pieces


# What lies outside the box is left out, since a mesh takes time to prepare.
func _place(body: Body) -> void:
	body.transform = body.node.global_transform
	for piece: String in body.pieces:
		var solid: Solid = body.pieces[piece][0]
		var transform: Transform3D = _to_scene * body.transform * body.pieces[piece][1]
		if solid.touches(transform, _reach):
			_simulation.put(_path_of(body, piece), solid.keys_at(transform))
		else:
			_simulation.drop(_path_of(body, piece))


static func _path_of(body: Body, piece: String) -> String:
	return "%s%d:%s" % [PREFIX, body.number, piece]
