description: A block on a rail at any angle slides as on a smooth slope, and the rail carries the rest.
params:
  a: uniform(-pi, pi)
  m: 10**uniform(-3, 3)
  turned: uniform(-7, 7)
  x: uniform(-1, 1)
  y: uniform(-1, 1)
world: {frames: 90, allow_sleep: false}
bodies:
  - {name: rail, angle: "uniform(-3, 3)", position: [3, 1]}
  - {name: block, type: dynamic, angle: turned, mass_data: {mass: m, inertia: m/6}}
joints:
  - {name: slider, type: prismatic, body_a: rail, body_b: block, anchor: [x, y], axis: [cos(a), sin(a)]}
expect:
  - {from: 0, that: abs(slider.speed + 10*sin(a)*t) < 0.01}
  - {from: 0, that: abs(slider.position - block.x*cos(a) - block.y*sin(a)) < 0.002}
  - {from: 0, that: abs(block.y*cos(a) - block.x*sin(a)) < 0.002 and abs(block.angle - turned) < 0.002}
  - {that: abs(slider.force/m - 10*abs(cos(a))) < 0.02}
  - {that: abs(slider.torque/m - 10*abs(cos(a)*(x*cos(a) + y*sin(a)))) < 0.05}
