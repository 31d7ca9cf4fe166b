// Draws one particle for each instance, coloured by its speed.
shader_type spatial;
render_mode skip_vertex_transform, diffuse_lambert, specular_disabled;

uniform vec3 color : source_color;
uniform float top_speed = 1.0; // m/s
uniform vec3 origin;
uniform float diameter;
uniform highp sampler2D positions : filter_nearest; // In the server's axes, relative to the origin.
uniform highp sampler2D speeds : filter_nearest;

// Particles are drawn this many diameters closer to the camera, so that the top layer shows through
// the terrain's surface.
const float DEPTH_BIAS = 1.0;
const vec3 SLOW = vec3(0.75, 0.08, 0.02);
const vec3 FAST = vec3(1.0, 0.9, 0.25);

varying flat float speed_level;

ivec2 texel(int index) {
	int row = textureSize(speeds, 0).x;
	return ivec2(index % row, index / row);
}

void vertex() {
	vec3 center = origin + vec3(
			texelFetch(positions, texel(3 * INSTANCE_ID), 0).r,
			texelFetch(positions, texel(3 * INSTANCE_ID + 2), 0).r,
			-texelFetch(positions, texel(3 * INSTANCE_ID + 1), 0).r);
	float speed = texelFetch(speeds, texel(INSTANCE_ID), 0).r;
	speed_level = 1.0 + log(clamp(speed / top_speed, 0.01, 1.0)) / log(100.0);
	VERTEX = (VIEW_MATRIX * vec4(center + diameter * VERTEX, 1.0)).xyz;
	bool is_orthogonal = PROJECTION_MATRIX[3][3] == 1.0;
	VERTEX += DEPTH_BIAS * diameter * (is_orthogonal ? vec3(0.0, 0.0, 1.0) : -normalize(VERTEX));
	NORMAL = mat3(VIEW_MATRIX) * NORMAL;
}

void fragment() {
	ALBEDO = speed_level < 0.5 ? mix(color, SLOW, 2.0 * speed_level) : mix(SLOW, FAST, 2.0 * speed_level - 1.0);
	EMISSION = 0.3 * speed_level * ALBEDO;
	ROUGHNESS = 1.0;
}
