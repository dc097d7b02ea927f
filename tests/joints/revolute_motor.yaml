description: A motor between two free wheels gives both its full torque until it reaches its speed.
params:
  first_inertia: uniform(0.5, 3)
  second_inertia: uniform(0.5, 3)
  way: 2*randint(0, 1) - 1
  torque: uniform(2, 6)
  top: uniform(2, 60)
  gain: torque/first_inertia + torque/second_inertia
world: {duration: top/gain + 1, gravity: [0, 0]}
defaults: {body: {type: dynamic}}
bodies:
  - {name: a, mass_data: {mass: 1, inertia: first_inertia}}
  - {name: b, mass_data: {mass: 2, inertia: second_inertia}}
joints:
  - {name: hinge, type: revolute, body_a: a, body_b: b, motor: {speed: way*top, max_torque: torque}}
expect:
  - {from: 0, that: "abs(way*hinge.speed - min(gain*t, top)) < 0.001*top"}
  - {from: 0, that: abs(world.angular_momentum) < 0.001*top}
  - {at: 5, that: abs(hinge.torque/torque - 1) < 0.001}
  - {that: hinge.torque < 0.001 and abs(hinge.position - b.angle + a.angle) < 0.001}
