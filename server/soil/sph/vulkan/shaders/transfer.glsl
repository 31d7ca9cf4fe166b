// Shared by the two kernels that move particles between layouts.
#include "buffers.glsl"

layout(push_constant) uniform Push { Transfer transfer; };

// The successor's column at a position relative to its origin.
ColumnHeights ColumnAt(vec3 position) {
  const vec2 place = floor(position.xy / transfer.spacing);
  const bool inside = all(greaterThanEqual(place, vec2(0))) &&
                      all(lessThan(place, vec2(transfer.columns_x, transfer.columns_y)));
  if (!inside) return ColumnHeights(kNoHeight, kNoHeight);
  return columns[transfer.first_column + uint(place.y) * transfer.columns_x + uint(place.x)];
}
