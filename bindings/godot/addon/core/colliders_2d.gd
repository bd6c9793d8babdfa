@tool
extends RefCounted
# The nodes that collide in 2D, and their shapes.

const Bodies := preload("bodies_2d.gd")
const Values := preload("values.gd")

# A tile map's data has a header, and then cells that begin with two coordinates in 16 bits each.
const HEADER_BYTES := 2
const BYTES_PER_CELL := 12
# A tile map is cut into squares of this many tiles a side, so that digging remakes only one.
const CHUNK_SIDE := 16


static func is_collider(node: Node) -> bool:
	return node is PhysicsBody2D or node is TileMapLayer


static func may_move(node: Node) -> bool:
	return Bodies.may_move(node)


# It changes when the node's pieces do, and is empty if the node stops no boid.
static func signature_of(node: Node2D, mask: int) -> Array:
	if node is PhysicsBody2D:
		return Bodies.signature_of(node) if node.collision_layer & mask != 0 else []
	var tiles: TileSet = node.tile_set
	if not tiles or not node.enabled or not node.collision_enabled:
		return []
	var layers := range(tiles.get_physics_layers_count()).filter(
		func(layer: int) -> bool: return tiles.get_physics_layer_collision_layer(layer) & mask != 0
	)
	return (
		[layers, tiles, tiles.tile_size, node.tile_map_data.slice(HEADER_BYTES)] if layers else []
	)


# For each piece's name, its shape or triangles and its transform within the node.
static func pieces_of(node: Node2D, signature: Array) -> Dictionary:
	if node is PhysicsBody2D:
		return Bodies.pieces_of(node)
	var chunks := {}
	for cell: Vector2i in node.get_used_cells():
		chunks[_chunk_of(cell)] = true
	return _pieces_in(node, signature[0], chunks.keys())


# Where only some cells have changed, their pieces, with null for each that may be gone. Else null.
static func changed_pieces(node: Node2D, before: Array, after: Array, _old: Dictionary) -> Variant:
	if node is not TileMapLayer or before.slice(0, -1) != after.slice(0, -1):
		return null
	var bytes: PackedByteArray = Values.new_engine().differing_cells(
		before[-1], after[-1], BYTES_PER_CELL
	)
	var chunks := {}
	for at in range(0, bytes.size(), BYTES_PER_CELL):
		chunks[_chunk_of(Vector2i(bytes.decode_s16(at), bytes.decode_s16(at + 2)))] = true
	return _pieces_in(node, after[0], chunks.keys())


static func _chunk_of(cell: Vector2i) -> Vector2i:
	return Vector2i((Vector2(cell) / CHUNK_SIDE).floor())


static func _pieces_in(map: TileMapLayer, layers: Array, chunks: Array) -> Dictionary:
	var pieces := {}
	for chunk: Vector2i in chunks:
		var triangles := PackedVector2Array()
		for row in CHUNK_SIDE:
			for column in CHUNK_SIDE:
				var cell := chunk * CHUNK_SIDE + Vector2i(column, row)
				for layer: int in layers if map.get_cell_source_id(cell) >= 0 else []:
					_add_tile(triangles, map, cell, layer)
		pieces["%d:%d" % [chunk.x, chunk.y]] = (
			[triangles, Transform2D.IDENTITY] if triangles else null
		)
	return pieces


static func _add_tile(
	triangles: PackedVector2Array, map: TileMapLayer, cell: Vector2i, layer: int
) -> void:
	var tile := map.get_cell_tile_data(cell)
	var place := Transform2D(0, map.map_to_local(cell))
	place = place.scaled_local(
		Vector2(-1 if map.is_cell_flipped_h(cell) else 1, -1 if map.is_cell_flipped_v(cell) else 1)
	)
	if map.is_cell_transposed(cell):
		place *= Transform2D(Vector2.DOWN, Vector2.RIGHT, Vector2.ZERO)
	for i in tile.get_collision_polygons_count(layer) if tile else 0:
		var polygon := place * tile.get_collision_polygon_points(layer, i)
		for corner in Geometry2D.triangulate_polygon(polygon):
			triangles.append(polygon[corner])
