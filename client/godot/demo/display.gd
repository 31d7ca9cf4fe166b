extends Control
## The mode, the keys, and each wheel's slip, sinkage and forces.

const HELP: String = (
	"WASD drive    Space brake    Tab mode    G soil    P particles    "
	+ "J joints    C camera    R reset"
)
const HEADINGS: Array[String] = ["slip", "sinkage", "load", "pull"]
const FORMATS: Array[String] = ["%.0f%%", "%.0f mm", "%.0f N", "%.0f N"]
const COLORS: Array[Color] = [
	Color(1.0, 0.55, 0.25), Color(0.95, 0.8, 0.35), Color(0.2, 0.85, 1.0), Color(0.5, 0.9, 0.55)
]
const DIM_TEXT: Color = Color(1.0, 1.0, 1.0, 0.72)
const MARGIN: float = 16.0
const ROW_HEIGHT: float = 24.0
const COLUMN_WIDTH: float = 76.0
const NAME_WIDTH: float = 104.0

var session: RodasoloSession
var title: String = ""
var subtitle: String = ""

var _panel: StyleBoxFlat = StyleBoxFlat.new()


func _ready() -> void:
	_panel.bg_color = Color(0.06, 0.07, 0.1, 0.78)
	_panel.set_corner_radius_all(8)


func _process(_delta: float) -> void:
	queue_redraw()


func _draw() -> void:
	var wheels: Array[RodasoloWheel] = session.get_wheels()
	var width: float = NAME_WIDTH + COLUMN_WIDTH * HEADINGS.size() + 1.5 * MARGIN
	draw_style_box(_panel, Rect2(MARGIN, MARGIN, width, 104.0 + ROW_HEIGHT * wheels.size()))
	var origin: Vector2 = Vector2(2.0 * MARGIN, MARGIN + 32.0)
	_text(origin, title, 22, Color.WHITE)
	_text(origin + Vector2(0.0, 24.0), "%s   ·   %.1f m/s" % [subtitle, _speed()], 15, DIM_TEXT)
	_draw_table(origin + Vector2(0.0, 54.0), wheels)

	var line: String = HELP if session.problem.is_empty() else session.problem
	var extent: Vector2 = ThemeDB.fallback_font.get_string_size(
		line, HORIZONTAL_ALIGNMENT_LEFT, -1, 14
	)
	draw_style_box(_panel, Rect2(MARGIN, size.y - MARGIN - 30.0, extent.x + 2.0 * MARGIN, 30.0))
	var color: Color = DIM_TEXT if session.problem.is_empty() else COLORS[0]
	_text(Vector2(2.0 * MARGIN, size.y - MARGIN - 10.0), line, 14, color)


func _draw_table(origin: Vector2, wheels: Array[RodasoloWheel]) -> void:
	var max_load: float = 1.0
	for wheel: RodasoloWheel in wheels:
		max_load = maxf(max_load, wheel.normal_force)
	for column: int in HEADINGS.size():
		_text(
			origin + Vector2(NAME_WIDTH + COLUMN_WIDTH * column, 0.0),
			HEADINGS[column],
			14,
			COLORS[column]
		)
	for wheel: RodasoloWheel in wheels:
		origin.y += ROW_HEIGHT
		_text(origin, wheel.name.capitalize().to_lower(), 14, DIM_TEXT)
		var heading: Vector3 = session.global_basis.y.cross(wheel.global_basis.x)
		var values: Array[float] = [
			100.0 * wheel.slip, 1000.0 * wheel.sinkage, wheel.normal_force, wheel.force.dot(heading)
		]
		var full_scales: Array[float] = [100.0, 400.0 * wheel.radius, max_load, max_load / 2.0]
		for column: int in values.size():
			var cell: Vector2 = origin + Vector2(NAME_WIDTH + COLUMN_WIDTH * column, 0.0)
			var fraction: float = minf(1.0, absf(values[column]) / full_scales[column])
			draw_rect(
				Rect2(cell.x, cell.y + 3.0, COLUMN_WIDTH - 12.0, 3.0), Color(1.0, 1.0, 1.0, 0.12)
			)
			draw_rect(
				Rect2(cell.x, cell.y + 3.0, fraction * (COLUMN_WIDTH - 12.0), 3.0), COLORS[column]
			)
			_text(cell, FORMATS[column] % roundi(values[column]), 14, Color.WHITE)


func _speed() -> float:
	var body: Node = session.get_parent() if session is RodasoloVehicle else session
	return (body.get(&"linear_velocity") as Vector3).length()


func _text(origin: Vector2, text: String, font_size: int, color: Color) -> void:
	draw_string(
		ThemeDB.fallback_font, origin, text, HORIZONTAL_ALIGNMENT_LEFT, -1, font_size, color
	)
