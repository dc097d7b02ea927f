description: A wheel thrown forward against a steady torque runs freely, and falls back only to the last tooth.
params:
  way: 2*randint(0, 1) - 1
  step: uniform(0.2, 1)
  phase: -step*uniform(0.1, 0.9)
  tooth: phase + step*randint(1, 15)
  reach: tooth + step*uniform(0.3, 0.9)
  spin: sqrt(8*reach)
world: {frames: 240, gravity: [0, 0]}
bodies:
  - {name: wheel, type: dynamic, angular_velocity: way*spin, mass_data: {mass: 1, inertia: 1}}
joints:
  - {name: pawl, type: ratchet, body_b: wheel, step: way*step, phase: way*phase}
events:
  - {do: [{apply_force: {body: wheel, torque: -4*way}}]}
expect:
  - {until: floor(15*spin), that: abs(way*wheel.omega - spin + 4*t) < 0.001}
  - {that: abs(way*wheel.angle - tooth) < 0.003 and abs(pawl.torque - 4) < 0.01}
