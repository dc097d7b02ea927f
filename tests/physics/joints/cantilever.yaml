description: A welded beam of many pieces with a heavy tip stays straight, and its root carries the whole moment.
params: {n: "randint(3, 25)", piece: "uniform(0.2, 1)", load: "10**uniform(0, 1.7)", a: "uniform(-1, 1)"}
world: {frames: 300, allow_sleep: false}
bodies:
  - {name: piece0}
  - repeat: {i: n}
    name: "piece{i + 1}"
    type: dynamic
    position: [(i + 0.5)*piece*cos(a), (i + 0.5)*piece*sin(a)]
    angle: a
    mass_data: {mass: 1 + load*(i == n - 1)}
    fixtures: [{shape: box, size: [piece, piece/3]}]
joints:
  - {repeat: {i: n}, name: "weld{i}", type: weld, body_a: "piece{i}", body_b: "piece{i + 1}", anchor: [i*piece*cos(a), i*piece*sin(a)]}
expect:
  - {from: 0, that: "abs(piece{n}.y - (n - 0.5)*piece*sin(a)) < 0.01*n*piece"}
  - {that: "piece{n}.speed < 0.02"}
  - {that: abs(weld0.torque/(10*piece*cos(a)*(n**2/2 + load*(n - 0.5))) - 1) < 0.01}
