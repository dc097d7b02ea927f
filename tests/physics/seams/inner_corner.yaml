description: A box that slides or tumbles into the corner between two abutting polygons sinks into neither.
params: {slope: "uniform(0, 0.3)", wall: "uniform(0.5, 1.9)", size: "uniform(0.3, 1.2)", v: "uniform(2, 7)", tilt: "uniform(0, 1.5)*randint(0, 1)"}
world: {frames: 150}
defaults: {fixture: {shape: polygon, friction: 0.2}}
bodies:
  - name: ground
    fixtures:
      - {vertices: [[0, 0], [-1, -1], [20, -1], [20, 20*tan(slope)]]}
      - {vertices: [[0, 0], [-6*cos(wall), 6*sin(wall)], [-7, 2], [-1, -1]]}
  - {name: box, type: dynamic, position: [2, 2*tan(slope) + 0.8*size], angle: slope + tilt, linear_velocity: [-v, 0], fixtures: [{shape: box, size: [size, size]}]}
expect:
  - repeat: {i: 2, j: 2}
    let: {x: size*(i - 0.5), y: size*(j - 0.5)}
    from: 0
    that: >-
      min(world_y("box", x, y)*cos(slope) - world_x("box", x, y)*sin(slope),
      world_x("box", x, y)*sin(wall) + world_y("box", x, y)*cos(wall)) > -0.015
