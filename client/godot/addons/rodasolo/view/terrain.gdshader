// Displaces a flat grid by a heightfield and, on a page of ruts, by the ruts' offsets.
shader_type spatial;
render_mode world_vertex_coords, diffuse_lambert, specular_disabled;

uniform vec3 color : source_color;
uniform sampler2D pattern : source_color, filter_linear_mipmap_anisotropic, repeat_enable;
uniform float pattern_size = 0.0; // m; 0 for the built-in sand.

uniform highp sampler2D heights : filter_nearest;
uniform vec3 corner;
uniform vec3 unit;

// Each texel holds the index of the page in that slot, and 1 in blue.
uniform highp sampler2D page_mask : filter_nearest, hint_default_black;
uniform vec2 page_origin;
uniform vec2 page_size = vec2(1.0);
uniform highp sampler2D offsets : filter_nearest, hint_default_black;
uniform vec2 rut_cell = vec2(0.0); // m; 0 unless this is a page.

varying vec2 world_xz;
varying float offset;

// Interpolates on the same two triangles in each cell as the collider and the server.
float height_at(vec2 point) {
	ivec2 node = min(ivec2(point), textureSize(heights, 0) - 2);
	vec2 fraction = point - vec2(node);
	bool is_upper_triangle = fraction.x + fraction.y > 1.0;
	ivec2 direction = is_upper_triangle ? ivec2(-1) : ivec2(1);
	node += is_upper_triangle ? ivec2(1) : ivec2(0);
	fraction = is_upper_triangle ? 1.0 - fraction : fraction;
	float height = texelFetch(heights, node, 0).r;
	vec2 rise = vec2(
			texelFetch(heights, node + ivec2(direction.x, 0), 0).r,
			texelFetch(heights, node + ivec2(0, direction.y), 0).r) - height;
	// A hole is a NaN, which must not spread to the nodes beside it.
	return height + (fraction.x > 0.0 ? fraction.x * rise.x : 0.0) + (fraction.y > 0.0 ? fraction.y * rise.y : 0.0);
}

float slope_along(vec2 point, vec2 direction, vec2 last) {
	vec2 ahead = min(point + direction, last);
	vec2 behind = max(point - direction, vec2(0.0));
	float slope = (height_at(ahead) - height_at(behind)) / dot(ahead - behind, direction);
	return isnan(slope) ? 0.0 : slope;
}

float offset_at(ivec2 node) {
	return texelFetch(offsets, node, 0).r;
}

void vertex() {
	bool is_page = rut_cell.x > 0.0;
	vec2 last = vec2(textureSize(heights, 0) - 1);
	vec2 point = clamp((VERTEX.xz - corner.xz) / unit.xz, vec2(0.0), last);
	point = is_page ? point : round(point);
	vec2 slope = vec2(slope_along(point, vec2(1.0, 0.0), last), slope_along(point, vec2(0.0, 1.0), last));
	slope *= unit.y / unit.xz;
	offset = 0.0;
	if (is_page) {
		ivec2 node = ivec2(round(UV)) + 1;
		offset = offset_at(node);
		slope += vec2(
				offset_at(node + ivec2(1, 0)) - offset_at(node - ivec2(1, 0)),
				offset_at(node + ivec2(0, 1)) - offset_at(node - ivec2(0, 1))) / (2.0 * rut_cell);
	}
	VERTEX = corner + unit * vec3(point.x, height_at(point), point.y) + vec3(0.0, offset, 0.0);
	NORMAL = normalize(vec3(-slope.x, 1.0, -slope.y));
	world_xz = VERTEX.xz;
}

float hash(vec2 node) {
	uvec2 bits = uvec2(ivec2(node) + 1000000) * uvec2(1597334673u, 3812015801u);
	uint mixed = (bits.x ^ bits.y) * 2654435769u;
	return float((mixed ^ (mixed >> 15u)) * 2246822519u >> 8u) / 8388608.0 - 1.0;
}

// Value noise within ±1, and its gradient. It fades out when a pixel is wider than a cell.
vec3 noise(vec2 point) {
	vec2 node = floor(point);
	vec2 fraction = point - node;
	vec2 eased = fraction * fraction * (3.0 - 2.0 * fraction);
	vec2 near = vec2(hash(node), hash(node + vec2(1.0, 0.0)));
	vec2 far = vec2(hash(node + vec2(0.0, 1.0)), hash(node + vec2(1.0)));
	vec2 sides = mix(near, far, eased.y);
	vec2 slope = vec2(sides.y - sides.x, mix(far.x - near.x, far.y - near.y, eased.x));
	float fade = 1.0 - smoothstep(0.4, 1.2, length(fwidth(point)));
	return fade * vec3(mix(sides.x, sides.y, eased.x), slope * 6.0 * fraction * (1.0 - fraction));
}

void fragment() {
	if (rut_cell.x == 0.0) {
		vec2 page = floor((world_xz - page_origin) / page_size);
		vec3 entry = texelFetch(page_mask, ivec2(page) & (textureSize(page_mask, 0) - 1), 0).rgb;
		if (entry == vec3(page, 1.0)) {
			discard;
		}
	}
	float pressed = smoothstep(0.0, 0.006, -offset);
	vec3 tint;
	if (pattern_size > 0.0) {
		tint = texture(pattern, world_xz / pattern_size).rgb;
	} else {
		vec2 rotated = mat2(vec2(0.8, 0.6), vec2(-0.6, 0.8)) * world_xz;
		vec3 drifts = noise(rotated * 0.35);
		vec3 lumps = noise(world_xz * 3.1);
		vec3 clods = noise(rotated * 13.0);
		vec3 grain = noise(world_xz * 70.0);
		tint = vec3(1.0 + 0.1 * drifts.x + 0.04 * lumps.x + 0.04 * clods.x + 0.07 * grain.x);
		vec2 bumps = (0.025 * lumps.yz + 0.03 * clods.yz) * (1.0 - pressed) + 0.04 * grain.yz;
		NORMAL = normalize(NORMAL - mat3(VIEW_MATRIX) * vec3(bumps.x, 0.0, bumps.y));
	}
	ALBEDO = color * tint * (1.0 - 0.3 * pressed + 0.1 * smoothstep(0.0, 0.006, offset));
	ROUGHNESS = 1.0;
}
