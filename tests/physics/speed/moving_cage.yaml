description: Fast bullets stay in a thin cage that turns and travels, whether it is driven or free.
params: {v: "uniform(20, 150)", r: "uniform(0.03, 0.15)", spin: "uniform(-3, 3)", drift: "uniform(-10, 10)", free: "randint(0, 1)"}
world: {frames: 240, gravity: [0, 0]}
bodies:
  - {if: not free, name: cage, type: kinematic, angular_velocity: spin, linear_velocity: [drift, 0],
     fixtures: [{shape: chain, loop: true, vertices: [[-2, -2], [2, -2], [2, 2], [-2, 2]]}]}
  - {if: free, name: cage, type: dynamic, angular_velocity: spin, linear_velocity: [drift, 0],
     fixtures: [{repeat: {k: 4}, shape: box, size: [0.06, 4.12], center: [2.03*cos(k*pi/2), 2.03*sin(k*pi/2)], angle: k*pi/2, density: 50}]}
  - repeat: {i: 8}
    let: {a: "uniform(0, 7)"}
    name: "shot{i}"
    type: dynamic
    bullet: true
    position: [cos(i*pi/4), sin(i*pi/4)]
    linear_velocity: [v*cos(a), v*sin(a)]
    fixtures:
      - {if: i % 2 == 0, shape: circle, radius: r, restitution: 0.8}
      - {if: i % 2 == 1, shape: box, size: [2*r, r], restitution: 0.8}
expect:
  - each: "shot*"
    from: 0
    that: max(abs(local_x("cage", each.x, each.y)), abs(local_y("cage", each.x, each.y))) < 2.03
