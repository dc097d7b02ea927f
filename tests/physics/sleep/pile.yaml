description: A pile of mixed pieces comes to rest in its bin and sleeps, here or kilometres out.
params: {n: "randint(30, 120)", size: "uniform(0.15, 0.5)", x: "5000*randint(-1, 1)", y: "5000*randint(0, 1)"}
world: {frames: 720}
defaults: {fixture: {friction: 0.6}}
bodies:
  - name: bin
    position: [x, y]
    fixtures: [{shape: chain, vertices: [[-8*size, 40], [-8*size, 0], [8*size, 0], [8*size, 40]]}]
  - repeat: {i: n}
    let: {kind: "randint(0, 3)"}
    name: "piece{i}"
    type: dynamic
    position: ["x + 2.5*size*(i % 6 - 2.5 + uniform(-0.1, 0.1))", y + 2.5*size*(i//6 + 0.5)]
    angle: uniform(0, 7)
    fixtures:
      - {if: kind == 0, shape: box, size: [1.6*size, size]}
      - {if: kind == 1, shape: capsule, vertices: [[-size/2, 0], [size/2, 0]], radius: size/2}
      - {if: kind == 2, shape: polygon, vertices: [{repeat: {k: 5}, x: size*cos(0.4*pi*k), y: size*sin(0.4*pi*k)}]}
      - {if: kind == 3, shape: polygon, vertices: [[-0.7*size, -0.7*size], [0.7*size, -0.7*size], [0.7*size, 0], [0, 0], [0, 0.7*size], [-0.7*size, 0.7*size]]}
expect:
  - {each: "piece*", that: not each.awake and abs(each.cx - x) < 8*size and 0.3*size < each.cy - y < size*(3 + n/5)}
