description: An arch of loose blocks, well over the least thickness that can stand, stands.
params: {n: "2*randint(4, 12) + 1", r: "uniform(3, 10)", thickness: "uniform(0.11, 0.16)", half: pi/n/2, inner: r*(1 - thickness), outer: r*(1 + thickness)}
world: {frames: 600, allow_sleep: false}
defaults: {fixture: {friction: 0.7}}
bodies:
  - {name: ground, fixtures: [{shape: box, size: [200, 2], center: [0, -1]}]}
  - repeat: {i: n}
    name: "block{i}"
    type: dynamic
    angle: (2*i + 1)*half
    fixtures:
      - shape: polygon
        vertices: [[inner*cos(half), -inner*sin(half)], [outer*cos(half), -outer*sin(half)], [outer*cos(half), outer*sin(half)], [inner*cos(half), inner*sin(half)]]
expect:
  - {from: 0, that: "block{n//2}.y > -0.017*r"}
  - {from: 480, that: "block{n//2}.speed < 0.02"}
