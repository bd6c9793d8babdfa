@tool
extends RefCounted
# The colliders of a viewport on some layers, which all worlds there share. Godot tells no one when
# a body moves or changes, so those that are known to move are looked at for each step, and the
# others in turn.

# `pieces` has the names of those that have moved, changed, come or gone.
signal changed(body: Body, pieces: Array)

const Colliders := preload("colliders_3d.gd")
const Solid := preload("solid_3d.gd")

const LOOKS_PER_FRAME := 12
const FRAMES_BETWEEN_COMPARISONS := 10
# A flat shape's box gets this thickness, or nothing would overlap it.
const SKIN := 0.01


class Body:
	var node: Node3D
	var number := 0
	var transform: Transform3D
	var signature: Variant = null
	var compared_at := 0
	var edited := false
	# For each piece's name, a solid and its transform within the node.
	var pieces := {}
	# These are around all pieces that it has had, in the node's space and globally.
	var own_box: AABB
	var box: AABB
	var is_unbounded := false

	func on_shape_changed() -> void:
		edited = true


# By a viewport's id and a mask. They are weak references.
static var _shared := {}

var mask := 0
var bodies: Array[Body] = []

var _viewport: Viewport
var _by_node := {}
var _by_number := {}
var _moving := {}
var _fresh: Array[Body] = []
var _turn := 0
var _numbers := 0
var _looked_at := Engine.get_process_frames()


static func of(viewport: Viewport, layers: int) -> RefCounted:
	var key := [viewport.get_instance_id(), layers]
	var level: RefCounted = _shared[key].get_ref() if key in _shared else null
	if not level:
		level = new(viewport, layers)
		_shared[key] = weakref(level)
	return level


func _init(viewport: Viewport, layers: int) -> void:
	_viewport = viewport
	mask = layers
	viewport.get_tree().node_added.connect(_add)
	viewport.get_tree().node_removed.connect(_remove)
	for node in viewport.find_children("*", "Node3D", true, false):
		if node.is_inside_tree():
			_add(node)


func node_numbered(number: int) -> Node3D:
	var body: Body = _by_number.get(number)
	return body.node if body else null


# Takes in the new bodies, and follows those that are known to move.
func follow() -> void:
	var solids := {}
	for body: Body in _fresh:
		_compare(body, solids)
	_fresh.clear()
	for body: Body in _moving:
		if body.node.global_transform != body.transform:
			_move(body)


# Looks at as many bodies as are due since the last call, and for at least `least_frames`.
func look_around(least_frames: int) -> void:
	var solids := {}
	var now := Engine.get_process_frames()
	var frames := maxi(now - _looked_at, least_frames)
	_looked_at = now
	for i in mini(LOOKS_PER_FRAME * frames, bodies.size()):
		_turn = (_turn + 1) % bodies.size()
		var body := bodies[_turn]
		if body.signature == null:
			continue  # `follow` has yet to meet it
		if body.node.global_transform != body.transform:
			_moving[body] = true
			_move(body)
		if body.edited or now - body.compared_at >= FRAMES_BETWEEN_COMPARISONS:
			_compare(body, solids)


func _add(node: Node) -> void:
	if not Colliders.is_collider(node) or node in _by_node or node.get_viewport() != _viewport:
		return
	var body := Body.new()
	_numbers += 1
	body.node = node
	body.number = _numbers
	_by_node[node] = body
	_by_number[body.number] = body
	bodies.append(body)
	_fresh.append(body)


func _remove(node: Node) -> void:
	var body: Body = _by_node.get(node)
	if not body:
		return
	_by_node.erase(node)
	_by_number.erase(body.number)
	bodies.erase(body)
	_fresh.erase(body)
	_moving.erase(body)
	var names := body.pieces.keys()
	body.pieces = {}
	changed.emit(body, names)


func _move(body: Body) -> void:
	body.transform = body.node.global_transform
	body.box = (body.transform * body.own_box).grow(SKIN)
	changed.emit(body, body.pieces.keys())


# Takes in what has changed of its shapes. `solids` has those that were made in this frame.
func _compare(body: Body, solids: Dictionary) -> void:
	body.compared_at = Engine.get_process_frames()
	var signature := Colliders.signature_of(body.node, mask)
	if signature == body.signature and not body.edited:
		return
	var changes: Variant = null
	if signature and body.signature and not body.edited:
		changes = Colliders.changed_pieces(body.node, body.signature, signature, body.pieces)
	if changes == null:
		changes = Colliders.pieces_of(body.node, signature) if signature else {}
		for piece: String in body.pieces:
			changes.get_or_add(piece, null)
	body.signature = signature
	body.edited = false
	for piece: String in changes:
		if changes[piece]:
			_set_piece(body, piece, changes[piece][0], changes[piece][1], solids)
		else:
			body.pieces.erase(piece)
	if not body.pieces.is_empty() and Colliders.may_move(body.node):
		_moving[body] = true
	body.transform = body.node.global_transform
	body.box = (body.transform * body.own_box).grow(SKIN)
	changed.emit(body, changes.keys())


func _set_piece(
	body: Body, piece: String, shape: Variant, place: Transform3D, solids: Dictionary
) -> void:
	if shape is Resource and not shape.changed.is_connected(body.on_shape_changed):
		shape.changed.connect(body.on_shape_changed)
	if shape not in solids:
		solids[shape] = Solid.new(shape, true)
	var bounds: Variant = solids[shape].bounds()
	if bounds == null:
		body.is_unbounded = true
	else:
		body.own_box = body.own_box.merge(place * bounds) if body.pieces else place * bounds
	body.pieces[piece] = [solids[shape], place]
