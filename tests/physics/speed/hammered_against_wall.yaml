description: A small thing that a heavy, fast one drives against a thin wall is not pushed through it.
params: {v: "uniform(5, 60)", ratio: "10**uniform(0.5, 2.5)", size: "uniform(0.1, 0.5)", gap: "uniform(0, 0.3)", round_one: "randint(0, 1)"}
world: {frames: 90, gravity: [0, 0]}
bodies:
  - {name: wall, fixtures: [{shape: segment, vertices: [[0, -100], [0, 100]]}]}
  - name: nut
    type: dynamic
    position: [-size/2 - gap, 0]
    mass_data: {mass: 1}
    fixtures: [{if: round_one, shape: circle, radius: size/2}, {if: not round_one, shape: box, size: [size, size]}]
  - {name: hammer, type: dynamic, position: [-3, 0], linear_velocity: [v, 0], mass_data: {mass: ratio}, fixtures: [{shape: box, size: [1, 1]}]}
expect:
  - {from: 0, that: nut.x < 0 and hammer.x < -0.45}
  - {from: 0, that: world.kinetic < 0.505*ratio*v**2}
