description: A loaded box slides down a slope of tiles, segments or chain links as down a smooth one.
params:
  a: uniform(0.1, 0.9)*(2*randint(0, 1) - 1)
  tile: uniform(0.3, 1.5)
  kind: randint(0, 3)
  n: ceil(22/tile)
  load: uniform(1, 15)
world: {frames: 120}
defaults: {fixture: {friction: 0}}
bodies:
  - name: slope
    angle: a
    fixtures:
      - {if: kind == 0, repeat: {i: 2*n}, shape: box, size: [tile, 0.4], center: [(i - n)*tile, -0.2]}
      - {if: kind == 1, repeat: {i: 2*n}, shape: segment, vertices: [[(i - n)*tile, 0], [(i + 1 - n)*tile, 0]]}
      - {if: kind >= 2, shape: chain, one_sided: kind == 3, vertices: [{repeat: {i: 2*n}, x: (n - i)*tile, y: 0}]}
  - {name: box, type: dynamic, angle: a, position: [-0.25*sin(a), 0.25*cos(a)], fixtures: [{shape: box, size: [1, 0.5], density: 2}]}
  - {name: cargo, type: dynamic, angle: a, position: [-0.75*sin(a), 0.75*cos(a)], fixtures: [{shape: box, size: [1, 0.5], density: 2*load}]}
expect:
  - {from: 10, that: abs(box.vx*cos(a) + box.vy*sin(a) + 10*sin(a)*t) < 0.1}
  - {from: 0, that: abs(box.y*cos(a) - box.x*sin(a) - 0.25) < 0.01 and abs(box.angle - a) < 0.01}
