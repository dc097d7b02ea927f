description: Gears on a free carrier keep their ratio relative to it, and the whole keeps its angular momentum.
params: {ratio: "uniform(0.5, 3)*(2*randint(0, 1) - 1)", pace: "uniform(1, 4)"}
world: {frames: 180, gravity: [0, 0]}
defaults: {body: {type: dynamic, mass_data: {mass: 1, inertia: 0.5}}}
bodies:
  - {name: carrier, mass_data: {mass: 4, inertia: 4}}
  - {name: sun, position: [-0.5, 0]}
  - {name: planet, position: [1, 0]}
joints:
  - {name: sun_axle, type: revolute, body_a: carrier, body_b: sun, motor: {speed: pace, max_torque: 10}}
  - {name: planet_axle, type: revolute, body_a: carrier, body_b: planet}
  - {type: gear, joint_a: sun_axle, joint_b: planet_axle, ratio: ratio}
expect:
  - {from: 0, that: abs(sun_axle.position + ratio*planet_axle.position) < 0.003}
  - {from: 0, that: "abs(world.angular_momentum) < 0.02 and hypot(world.px, world.py) < 1e-4"}
  - {that: abs(sun_axle.speed - pace) < 0.002}
