description: Sand runs through an hourglass, and builds a heap at its angle of repose.
params: {spacing: 0.015, friction_angle: 32deg}
world: {gravity: [0, -9.81], duration: 2.5}
view: {region: [[-0.65, -0.05], [0.65, 0.95]]}
bodies:
  - name: glass
    fixtures:
      - {shape: segment, vertices: [[-2, 0], [2, 0]], friction: 1}
      - {shape: chain, vertices: [[-0.2, 0.9], [-0.2, 0.55], [-0.05, 0.3]]}
      - {shape: chain, vertices: [[0.2, 0.9], [0.2, 0.55], [0.05, 0.3]]}
particles:
  spacing: spacing
  groups:
    - name: sand
      material: {like: sand, friction_angle: friction_angle}
      shape: polygon
      vertices: [[-0.05, 0.3], [0.05, 0.3], [0.2, 0.55], [0.2, 0.7], [-0.2, 0.7], [-0.2, 0.55]]
probes:
  - {name: slope, value: degrees(atan((3*sand.y)**2/(sand.count*spacing**2)))}
expect:
  - {that: sand.max_y < 0.3 and abs(slope - degrees(friction_angle)) < 3}

log: {every: 30, precision: 0.002}
