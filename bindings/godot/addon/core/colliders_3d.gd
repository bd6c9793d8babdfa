@tool
extends RefCounted
# The nodes that collide in 3D, and their shapes.

const Bodies := preload("bodies_3d.gd")
const Values := preload("values.gd")

# In a grid map's data, a cell begins with its three coordinates in 16 bits each.
const BYTES_PER_CELL := 12


static func is_collider(node: Node) -> bool:
	return node is PhysicsBody3D or node.is_class("CSGShape3D") or node.is_class("GridMap")


static func may_move(node: Node) -> bool:
	return Bodies.may_move(node) or node is PhysicalBone3D


# It changes when the node's pieces do, and is empty if the node stops no boid.
static func signature_of(node: Node3D, mask: int) -> Array:
	if node.collision_layer & mask == 0:
		return []
	if node is PhysicsBody3D:
		return Bodies.signature_of(node)
	if node.is_class("GridMap"):
		return [
			node.mesh_library,
			node.cell_size,
			node.cell_scale,
			node.map_to_local(Vector3i.ZERO),
			node.get("data").cells.to_byte_array()
		]
	return node.get_meshes() if node.use_collision and node.is_root_shape() else []


# For each piece's name, its shape or mesh and its transform within the node.
static func pieces_of(node: Node3D, signature: Array) -> Dictionary:
	if node is PhysicsBody3D:
		return Bodies.pieces_of(node)
	if node.is_class("GridMap"):
		return _cells_of(node, node.get_used_cells())
	return {"csg": [signature[1], signature[0]]}


# Where only some cells have changed, their pieces, with null for each that may be gone. Else null.
static func changed_pieces(node: Node3D, before: Array, after: Array, old: Dictionary) -> Variant:
	if not node.is_class("GridMap") or before.slice(0, -1) != after.slice(0, -1):
		return null
	var bytes: PackedByteArray = Values.new_engine().differing_cells(
		before[-1], after[-1], BYTES_PER_CELL
	)
	var cells: Array[Vector3i] = []
	var gone := {}
	for at in range(0, bytes.size(), BYTES_PER_CELL):
		cells.append(
			Vector3i(bytes.decode_s16(at), bytes.decode_s16(at + 2), bytes.decode_s16(at + 4))
		)
		var shape := 0
		while _name_of(cells[-1], shape) in old:
			gone[_name_of(cells[-1], shape)] = null
			shape += 2
	return gone.merged(_cells_of(node, cells), true)


static func _name_of(cell: Vector3i, shape: int) -> String:
	return "%d:%d:%d:%d" % [cell.x, cell.y, cell.z, shape]


static func _cells_of(grid: Node3D, cells: Array[Vector3i]) -> Dictionary:
	var pieces := {}
	var library: MeshLibrary = grid.mesh_library
	var items := library.get_item_list() if library else PackedInt32Array()
	for cell: Vector3i in cells:
		if grid.get_cell_item(cell) not in items:
			continue
		var basis: Basis = grid.get_cell_item_basis(cell) * grid.cell_scale
		var place := Transform3D(basis, grid.map_to_local(cell))
		var shapes := library.get_item_shapes(grid.get_cell_item(cell))
		for i in range(0, shapes.size(), 2):
			pieces[_name_of(cell, i)] = [shapes[i], place * shapes[i + 1]]
	return pieces
