// The surface of a shape that is nearest to a point, as in boundary/shape.cc. Each function returns
// the outward unit normal, and the distance (m) in w.

vec4 FurthestPlane(BoundaryParams shape, vec3 at) {
  vec4 furthest = vec4(0, 0, 1, -3e38);
  for (uint k = shape.first_datum; k < shape.first_datum + shape.data; k += 4U) {
    const vec3 normal = vec3(shape_data[k], shape_data[k + 1U], shape_data[k + 2U]);
    const float distance = dot(normal, at) - shape_data[k + 3U];
    if (distance > furthest.w) furthest = vec4(normal, distance);
  }
  return furthest;
}

vec4 NearestOnPolyhedron(BoundaryParams shape, vec3 at) {
  const vec4 face = FurthestPlane(shape, at);
  if (face.w <= 0) return face;
  vec3 away = face.w * face.xyz;
  vec3 across = vec3(0);
  for (int pass = 0; pass < 2; ++pass) {
    const vec4 next = FurthestPlane(shape, at - away);
    const vec3 along =
        next.xyz - dot(next.xyz, face.xyz) * face.xyz - dot(next.xyz, across) * across;
    const float square = dot(along, along);
    if (next.w <= 0 || square < kMinEdgeSquaredSine) break;
    away += along * (next.w / square);
    across = along / sqrt(square);
  }
  return across == vec3(0) ? face : vec4(normalize(away), length(away));
}

vec4 NearestOnCylinder(BoundaryParams shape, vec3 at) {
  const float from_axis = length(at.xy);
  const vec3 radial = from_axis > 0 ? vec3(at.xy / from_axis, 0) : vec3(1, 0, 0);
  const vec3 axial = vec3(0, 0, at.z < 0 ? -1 : 1);
  const vec2 past = vec2(from_axis, abs(at.z)) - shape.high.xz;
  if (past.x > 0 && past.y > 0) {
    return vec4((past.x * radial + past.y * axial) / length(past), length(past));
  }
  return past.x > past.y ? vec4(radial, past.x) : vec4(axial, past.y);
}

vec4 NearestOnGrid(BoundaryParams shape, vec3 at) {
  const vec3 last = vec3(shape.nodes.xyz - 1);
  const vec3 place = clamp((at - shape.low.xyz) / shape.low.w, vec3(0), last);
  const vec3 low = min(floor(place), last - 1);
  float distance = 0;
  vec3 gradient = vec3(0);
  for (int corner = 0; corner < 8; ++corner) {
    const ivec3 offset = ivec3(corner & 1, corner >> 1 & 1, corner >> 2);
    const ivec3 node = ivec3(low) + offset;
    const int index = (node.z * shape.nodes.y + node.y) * shape.nodes.x + node.x;
    const float value = shape_data[shape.first_datum + uint(index)];
    const vec3 w = 1 - abs(place - vec3(node));
    distance += value * w.x * w.y * w.z;
    gradient += value * vec3(2 * offset - 1) * w.yxx * w.zzy;
  }
  return vec4(length(gradient) > 0 ? normalize(gradient) : vec3(0, 0, 1), distance);
}

vec4 NearestOnShape(BoundaryParams shape, vec3 at) {
  if (shape.kind == kPolyhedronShape) return NearestOnPolyhedron(shape, at);
  if (shape.kind == kCylinderShape) return NearestOnCylinder(shape, at);
  if (shape.kind == kGridShape) return NearestOnGrid(shape, at);
  return vec4(length(at) > 0 ? normalize(at) : vec3(0, 0, 1), length(at) - shape.high.x);
}
