@tool
extends RefCounted
# The shapes of physics bodies, which CollisionShape3D and CollisionPolygon3D both give them.


static func may_move(node: Node) -> bool:
	return node is AnimatableBody3D or node is RigidBody3D or node is CharacterBody3D


# Godot takes a body out of its physics while it is disabled, as pools of objects do.
static func is_removed(body: PhysicsBody3D) -> bool:
	if body.disable_mode != CollisionObject3D.DISABLE_MODE_REMOVE or body.can_process():
		return false
	var node: Node = body
	while node and node.process_mode == Node.PROCESS_MODE_INHERIT:
		node = node.get_parent()
	return node and node.process_mode == Node.PROCESS_MODE_DISABLED


# For each piece's name, its shape and its transform within the body.
static func pieces_of(body: PhysicsBody3D) -> Dictionary:
	var pieces := {}
	for holder in body.get_shape_owners():
		if body.is_shape_owner_disabled(holder):
			continue
		for i in body.shape_owner_get_shape_count(holder):
			pieces["%d:%d" % [holder, i]] = [
				body.shape_owner_get_shape(holder, i), body.shape_owner_get_transform(holder)
			]
	return pieces


# The same without names, which is quicker to make.
static func signature_of(body: PhysicsBody3D) -> Array:
	var signature := []
	if is_removed(body):
		return signature
	for holder in body.get_shape_owners():
		for i in (
			0 if body.is_shape_owner_disabled(holder) else body.shape_owner_get_shape_count(holder)
		):
			signature.append(body.shape_owner_get_shape(holder, i))
			signature.append(body.shape_owner_get_transform(holder))
	return signature
