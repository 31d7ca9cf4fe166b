# The same vehicle climbs a slope of sand on tracks, and on its bare road wheels.
#   rodasolo run examples/scenarios/tracks.yaml
duration: 8
terrain:
  plane: {slope_deg: 12}
soil:
  bekker: {preset: dry_sand}
rovers:
  - {name: tracks, preset: tracked, start: {y: 0.9}, commands: [{speed: 0.4}]}
  - {name: wheels, preset: tracked, drive: skid, start: {y: -0.9}, commands: [{speed: 0.4}]}
