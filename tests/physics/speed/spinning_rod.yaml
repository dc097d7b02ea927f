description: A rod that spins fast into a thin wall does not cut through it, stick in it or gain energy.
params: {spin: "uniform(20, 200)*(2*randint(0, 1) - 1)", length: "uniform(0.5, 3)", v: "uniform(2, 30)", e: "uniform(0.1, 0.6)", edge: "randint(0, 1)"}
world: {frames: 150, gravity: [0, 0]}
defaults: {fixture: {restitution: e}}
bodies:
  - {if: not edge, fixtures: [{shape: box, size: [0.04, 600], center: [0.02, 0]}]}
  - {if: edge, fixtures: [{shape: segment, vertices: [[0, -300], [0, 300]]}]}
  - repeat: {i: 6}
    name: "rod{i}"
    type: dynamic
    position: [-length, 5*i]
    angle: uniform(0, pi)
    linear_velocity: [v, 0]
    angular_velocity: spin
    fixtures: [{shape: box, size: [length, 0.05], group: -1}]
expect:
  - {each: "rod*", from: 0, that: each.x + length/2*abs(cos(each.angle)) < 0.04}
  - {each: "rod*", from: 0, that: (12*each.speed**2 + (length*each.omega)**2)/(12*v**2 + (length*spin)**2) < 1.03}
  - {each: "rod*", that: each.vx < 0}
