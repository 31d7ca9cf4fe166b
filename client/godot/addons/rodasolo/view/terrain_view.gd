@tool
extends Node3D
## Draws a heightfield and its ruts.
##
## The shader displaces flat grids by height textures, so no script loops over vertices. Ruts have a
## much finer grid than the terrain, and are stored in square pages that exist only where wheels
## have been. The terrain is not drawn under a page.

const _Heightfield := preload("../heightfield.gd")
const _Meshes := preload("meshes.gd")
const _SHADER: Shader = preload("terrain.gdshader")
const _CHUNK_SIZE: int = 64  # Cells along the side of a terrain chunk.
const _PAGE_SIZE: int = 48  # Rut nodes along the side of a page.
const _BORDER: int = 2  # Nodes shared with the next page: one for overlap, and one for normals.
const _MASK_SIZE: int = 256  # Pages along the side of the mask, which wraps around.
const _MAX_PAGES: int = 1500  # Beyond this, the oldest ruts are no longer drawn.

var _material: ShaderMaterial = ShaderMaterial.new()
var _chunks: Array[MeshInstance3D] = []
var _field: _Heightfield
var _height_range: Vector2

var _pages: Dictionary[Vector2i, _Page] = {}  # By their slot in the mask, oldest first.
var _page_mesh: ArrayMesh
var _mask: Image = Image.create_empty(_MASK_SIZE, _MASK_SIZE, false, Image.FORMAT_RGBAF)
var _mask_texture: ImageTexture = ImageTexture.create_from_image(_mask)
var _mask_is_stale: bool = false
var _origin: Vector2  # X and Z of rut node (0, 0).
var _cell: Vector2  # m between rut nodes.


func _init() -> void:
	top_level = true
	_material.shader = _SHADER
	set_uniform(&"page_mask", _mask_texture)


func set_uniform(uniform: StringName, value: Variant) -> void:
	_material.set_shader_parameter(uniform, value)
	for page: _Page in _pages.values():
		page.material.set_shader_parameter(uniform, value)


func show_field(field: _Heightfield) -> void:
	clear_ruts()
	for chunk: MeshInstance3D in _chunks:
		chunk.free()
	_chunks.clear()
	_field = field
	if field == null:
		return
	_height_range = field.height_range()
	set_uniform(&"heights", ImageTexture.create_from_image(field.to_image()))
	set_uniform(&"corner", field.corner)
	set_uniform(&"unit", field.scale)
	var side: int = mini(_CHUNK_SIZE, maxi(field.nodes.x, field.nodes.y) - 1)
	var grid: ArrayMesh = _Meshes.grid(side)
	var cell: Vector2 = Vector2(field.scale.x, field.scale.z)
	for row: int in range(0, field.nodes.y - 1, side):
		for column: int in range(0, field.nodes.x - 1, side):
			var corner: Vector2 = (
				Vector2(field.corner.x, field.corner.z) + Vector2(column, row) * cell
			)
			_chunks.append(_add_grid(grid, side, corner, cell, _material))


## Adds SurfacePatch messages from one of the terrain's simulations, identified by
## [param source_id]. With [param replace], that simulation's earlier ruts are erased first.
func add_ruts(patches: Array, replace: bool, source_id: int) -> void:
	var changed: Dictionary[_Page, bool] = {}
	if replace:
		for slot: Vector2i in _pages.keys():
			if _pages[slot].layers.erase(source_id):
				if _pages[slot].layers.is_empty():
					_remove_page(slot)
				else:
					changed[_pages[slot]] = true
	for patch: Dictionary in patches if _field != null else []:
		_add_patch(patch, source_id, changed)
	for page: _Page in changed:
		page.redraw()
	if _mask_is_stale:
		_mask_is_stale = false
		_mask_texture.update(_mask)


func clear_ruts() -> void:
	if _pages.is_empty():
		return
	for slot: Vector2i in _pages.keys():
		_remove_page(slot)
	_mask_texture.update(_mask)


## Returns the height above the undisturbed surface, in m, at the rut node nearest to an X and Z.
func offset_at(point: Vector2) -> float:
	if _pages.is_empty():
		return 0.0
	var node: Vector2i = Vector2i(((point - _origin) / _cell).round())
	var page: _Page = _find_page(_page_of(node))
	return page.image.get_pixelv(node - page.first_node()).r if page != null else 0.0


func _add_patch(patch: Dictionary, source_id: int, changed: Dictionary[_Page, bool]) -> void:
	var grid: Dictionary = patch.grid
	var count: Vector2i = Vector2i(grid.columns, grid.rows)
	var image: Image = _Heightfield.flipped(patch.offsets, count)
	if _pages.is_empty():
		_origin = _Heightfield.first_node(grid)
		_cell = grid.cell
		set_uniform(&"page_size", _cell * _PAGE_SIZE)
		set_uniform(&"page_origin", _origin - _cell / 2.0)
	if not _cell.is_equal_approx(grid.cell):
		count = Vector2i((Vector2(count) * grid.cell / _cell).round()).maxi(1)
		image.resize(count.x, count.y, Image.INTERPOLATE_NEAREST)
	var first: Vector2 = (_Heightfield.first_node(grid) - _origin) / _cell
	var area: Rect2i = Rect2i(Vector2i(first.round()), count)
	var low: Vector2i = _page_of(area.position - Vector2i.ONE * _BORDER)
	var high: Vector2i = _page_of(area.end + Vector2i.ONE * (_BORDER - 1))
	for z: int in range(low.y, high.y + 1):
		for x: int in range(low.x, high.x + 1):
			var index: Vector2i = Vector2i(x, z)
			var page_area: Rect2i = Rect2i(index * _PAGE_SIZE, Vector2i.ONE * _PAGE_SIZE).grow(
				_BORDER
			)
			var part: Rect2i = area.intersection(page_area)
			var source: Rect2i = Rect2i(part.position - area.position, part.size)
			var page: _Page = _find_page(index)
			if page == null or not page.layers.has(source_id):
				var bytes: PackedByteArray = image.get_region(source).get_data()
				if bytes.count(0) + bytes.count(0x80) == bytes.size():  # All 0 or -0.
					continue
				page = page if page != null else _add_page(index)
				page.layers[source_id] = _Page.blank()
			page.layers[source_id].blit_rect(image, source, part.position - page_area.position)
			changed[page] = true


func _page_of(node: Vector2i) -> Vector2i:
	return Vector2i((Vector2(node) / _PAGE_SIZE).floor())


func _slot_of(index: Vector2i) -> Vector2i:
	return Vector2i(posmod(index.x, _MASK_SIZE), posmod(index.y, _MASK_SIZE))


func _find_page(index: Vector2i) -> _Page:
	var page: _Page = _pages.get(_slot_of(index))
	return page if page != null and page.index == index else null


func _add_page(index: Vector2i) -> _Page:
	var slot: Vector2i = _slot_of(index)
	if _pages.has(slot) or _pages.size() >= _MAX_PAGES:
		_remove_page(slot if _pages.has(slot) else _pages.keys()[0])
	if _page_mesh == null:
		_page_mesh = _Meshes.grid(_PAGE_SIZE + 1)
	var page: _Page = _Page.new()
	page.index = index
	page.image = _Page.blank()
	page.texture = ImageTexture.create_from_image(page.image)
	page.material = _material.duplicate()
	page.material.set_shader_parameter(&"offsets", page.texture)
	page.material.set_shader_parameter(&"rut_cell", _cell)
	var corner: Vector2 = _origin + Vector2(index * _PAGE_SIZE - Vector2i.ONE) * _cell
	page.node = _add_grid(_page_mesh, _PAGE_SIZE + 1, corner, _cell, page.material)
	var middle: Vector2 = corner + _cell * _PAGE_SIZE / 2.0
	var height: float = _field.height_at(middle.x, middle.y)
	if not is_nan(height):  # A tighter bounding box lets the page be culled.
		var half_height: float = 1.0 + 2.0 * _cell.x * _PAGE_SIZE
		page.node.custom_aabb = AABB(
			Vector3.UP * (height - half_height), Vector3(1, 0, 1) * (_PAGE_SIZE + 1)
		)
		page.node.custom_aabb.size.y = 2.0 * half_height
	_pages[slot] = page
	_mask.set_pixelv(slot, Color(index.x, index.y, 1.0))
	_mask_is_stale = true
	return page


func _remove_page(slot: Vector2i) -> void:
	_pages[slot].node.free()
	_pages.erase(slot)
	_mask.set_pixelv(slot, Color.BLACK)
	_mask_is_stale = true


func _add_grid(
	grid: Mesh, side: int, corner: Vector2, cell: Vector2, material: Material
) -> MeshInstance3D:
	var node: MeshInstance3D = MeshInstance3D.new()
	node.mesh = grid
	node.material_override = material
	node.physics_interpolation_mode = Node.PHYSICS_INTERPOLATION_MODE_OFF
	node.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF  # It would cause shadow acne.
	node.position = Vector3(corner.x, 0.0, corner.y)
	node.scale = Vector3(cell.x, 1.0, cell.y)
	node.custom_aabb = AABB(
		Vector3.UP * (_height_range.x - 1),
		Vector3(side, _height_range.y - _height_range.x + 2, side)
	)
	add_child(node)
	return node


class _Page:
	extends RefCounted

	var index: Vector2i
	var image: Image  # m above the undisturbed surface, border included.
	var layers: Dictionary[int, Image] = {}  # The same, for each source separately.
	var texture: ImageTexture
	var material: ShaderMaterial
	var node: MeshInstance3D

	static func blank() -> Image:
		return Image.create_empty(
			_PAGE_SIZE + 2 * _BORDER, _PAGE_SIZE + 2 * _BORDER, false, Image.FORMAT_RF
		)

	# Where layers overlap, the deepest rut is shown, or the highest berm if there is no rut.
	func redraw() -> void:
		var all: Array[Image] = layers.values()
		image = all.pop_back()
		for layer: Image in all:
			var merged: PackedFloat32Array = image.get_data().to_float32_array()
			var other: PackedFloat32Array = layer.get_data().to_float32_array()
			for i: int in other.size():
				if other[i] != 0.0:
					var lower: float = minf(merged[i], other[i])
					merged[i] = lower if lower < 0.0 else maxf(merged[i], other[i])
			image = _Heightfield.to_float_image(merged, image.get_size())
		texture.update(image)

	func first_node() -> Vector2i:
		return index * _PAGE_SIZE - Vector2i.ONE * _BORDER
