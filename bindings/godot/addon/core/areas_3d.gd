@tool
extends RefCounted
# Finds the boids of one flock that have come into areas. Godot's physics says what is inside one.

const MAX_AREAS := 1024
# The box around a lone boid gets this size, since Godot ignores an empty shape.
const MARGIN := 0.1

# Its keys are pairs of a boid's id and the id of an area that it is in.
var _inside := {}


# Returns an id, an area and a point for each entry since the last call. It needs a physics frame.
func find_entries(flock: Node3D) -> Array:
	var points: PackedVector3Array = flock.get_positions()
	var before := _inside
	_inside = {}
	var space := flock.get_world_3d().direct_space_state
	var query := PhysicsPointQueryParameters3D.new()
	query.collide_with_bodies = false
	query.collide_with_areas = true
	query.collision_mask = flock.get_world().collision_mask
	var boxes := _boxes_near(points, space, query.collision_mask) if points else []
	var ids: PackedInt64Array = flock.get_ids() if boxes else PackedInt64Array()
	var candidates := {}
	for box: AABB in boxes:
		for i in points.size():
			if box.has_point(points[i]):
				candidates[i] = true
	var entries := []
	for i: int in candidates:
		query.position = points[i]
		for found in space.intersect_point(query):
			var pair := [ids[i], found.collider_id]
			if found.collider is Area3D and found.collider.monitorable and pair not in _inside:
				_inside[pair] = true
				if pair not in before:
					entries.append([ids[i], found.collider, points[i]])
	return entries


# The global boxes of the areas' shapes that reach into the box around the points.
static func _boxes_near(
	points: PackedVector3Array, space: PhysicsDirectSpaceState3D, mask: int
) -> Array:
	var around := AABB(points[0], Vector3.ZERO)
	for point in points:
		around = around.expand(point)
	var query := PhysicsShapeQueryParameters3D.new()
	query.collide_with_bodies = false
	query.collide_with_areas = true
	query.collision_mask = mask
	#region spatial
	query.shape = BoxShape3D.new()
	#endregion
	#region flat
	query.shape = RectangleShape2D.new()
	#endregion
	query.shape.size = around.grow(MARGIN).size
	query.transform.origin = around.get_center()
	var boxes := []
	for found in space.intersect_shape(query, MAX_AREAS):
		var area := found.collider as Area3D
		if area:
			var holder := area.shape_find_owner(found.shape)
			var place := area.global_transform * area.shape_owner_get_transform(holder)
			for i in area.shape_owner_get_shape_count(holder):
				if area.shape_owner_get_shape_index(holder, i) == found.shape:
					boxes.append(place * _box_of(area.shape_owner_get_shape(holder, i)))
	return boxes


static func _box_of(shape: Shape3D) -> AABB:
	#region spatial
	var box := shape.get_debug_mesh().get_aabb()
	#endregion
	#region flat
	var box := shape.get_rect()
	#endregion
	return box.grow(1e9 if shape is WorldBoundaryShape3D else MARGIN)
