description: A bead on a rod that turns steadily flies out as cosh(omega t).
params: {spin: "uniform(0.5, 2)*(2*randint(0, 1) - 1)", r: "uniform(0.2, 1)", a: "uniform(-pi, pi)"}
world: {duration: 2/abs(spin), gravity: [0, 0]}
bodies:
  - {name: rod, type: kinematic, angle: a, angular_velocity: spin}
  - name: bead
    type: dynamic
    position: [r*cos(a), r*sin(a)]
    linear_velocity: [-spin*r*sin(a), spin*r*cos(a)]
    angular_velocity: spin
    mass_data: {mass: 2, inertia: 0.1}
joints:
  - {name: slider, type: prismatic, body_a: rod, body_b: bead, local_axis: [1, 0], anchor_a: [0, 0], local_anchor_b: [0, 0]}
expect:
  - {from: 0, that: abs(2*slider.position/(r*exp(spin*t) + r*exp(-spin*t)) - 1) < 0.04}
  - {from: 0, that: abs(bead.y*cos(rod.angle) - bead.x*sin(rod.angle)) < 0.002}
