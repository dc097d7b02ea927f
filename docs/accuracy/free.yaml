description: Two boxes in empty space collide elastically (kind 0), or tumble on a hinge (1) or a spring (2), for 10 s.
params: {kind: 0}
world: {duration: 10, gravity: [0, 0], allow_sleep: false}
defaults: {body: {type: dynamic}, fixture: {shape: box, size: [1, 0.25], friction: 0, restitution: 1}}
bodies:
  - {name: a, position: [0, 0], linear_velocity: [0, 2], fixtures: [{}]}
  - {name: b, position: [1 if kind else 0.7, 0 if kind else 2], fixtures: [{density: 3}]}
joints:
  - {if: kind == 1, type: revolute, body_a: a, body_b: b, anchor: [0.5, 0]}
  - {if: kind == 2, type: distance, body_a: a, body_b: b, spring: {hertz: 1}}
probes:
  # The spin is that about the common centre of mass.
  - {name: spin, value: world.angular_momentum - ((a.x + 3*b.x)*world.py - (a.y + 3*b.y)*world.px)/4}
  - {name: first_spin, value: spin if frame == 0 else first_spin}
  - {name: stored, value: "0.1875*(2*pi*(hypot(b.x - a.x, b.y - a.y) - 1))**2/2 if kind == 2 else 0"}
  - {name: energy, value: world.kinetic + stored}
  - {name: first_energy, value: energy if frame <= (kind == 1) else first_energy}
  - {name: momentum_percent, value: "200*hypot(world.px, world.py - 0.5)"}
  - {name: spin_percent, value: 100*(spin/first_spin - 1)}
  - {name: energy_percent, value: 100*(energy/first_energy - 1)}
