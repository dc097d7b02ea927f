description: A chain that tumbles in empty space keeps its momentum and its angular momentum.
params: {n: "randint(2, 15)", kick: "uniform(1, 5)"}
world: {frames: 600, gravity: [0, 0]}
bodies:
  - repeat: {i: n}
    name: "link{i}"
    type: dynamic
    position: [i, 0]
    linear_velocity: [0, kick*(i == n - 1)]
    mass_data: {mass: 1, inertia: 0.1}
joints:
  - {repeat: {i: n - 1}, type: revolute, body_a: "link{i}", body_b: "link{i + 1}", anchor: [i + 0.5, 0]}
expect:
  - {from: 0, that: "hypot(world.px, world.py - kick) < 0.001*kick"}
  - {from: 0, that: abs(world.angular_momentum/(kick*(n - 1)) - 1) < 0.001}
  - {from: 0, that: world.kinetic < 0.501*kick**2}
