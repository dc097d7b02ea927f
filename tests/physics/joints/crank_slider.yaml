description: A crank drives a piston through a rod, which closes a loop, and the piston follows the geometry.
params: {r: "uniform(0.2, 1)", rod: "r*uniform(2, 4)", pace: "uniform(1, 10)", m: "uniform(0.5, 5)"}
world: {frames: 300}
defaults: {body: {type: dynamic}}
bodies:
  - {name: crank, mass_data: {mass: 5, inertia: 5*r**2}}
  - {name: link, position: [r + rod/2, 0], mass_data: {mass: 1, inertia: rod**2/12}}
  - {name: piston, position: [r + rod, 0], mass_data: {mass: m, inertia: m/10}}
joints:
  - {type: revolute, body_b: crank, motor: {speed: pace, max_torque: 2000*r**2}}
  - {type: revolute, body_a: crank, body_b: link, anchor: [r, 0]}
  - {type: revolute, body_a: link, body_b: piston}
  - {type: prismatic, body_b: piston, axis: [1, 0]}
expect:
  - {from: 0, that: abs(piston.x - r*cos(crank.angle) - sqrt(rod**2 - (r*sin(crank.angle))**2)) < 0.005}
  - {from: 0, that: abs(piston.y) < 0.005}
  - {from: 30, that: abs(crank.omega/pace - 1) < 0.03}
