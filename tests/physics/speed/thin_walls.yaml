description: Small fast things of every shape stay in a cage of thin walls or of segments.
params: {v: "uniform(20, 350)", size: "10**uniform(-1.7, -0.7)", sides: "randint(3, 8)", chain: "randint(0, 1)", e: "uniform(0, 1)", x: "2000*randint(0, 1)"}
world: {frames: 120, gravity: [0, 0]}
defaults: {fixture: {restitution: e}}
bodies:
  - name: cage
    position: [x, 0]
    fixtures:
      - {if: chain, shape: chain, loop: true, vertices: [{repeat: {k: sides}, x: 2*cos((2*k + 1)*pi/sides)/cos(pi/sides), y: 2*sin((2*k + 1)*pi/sides)/cos(pi/sides)}]}
      - {if: not chain, repeat: {k: sides}, shape: box, size: [0.02, 4.1*tan(pi/sides)], center: [2.01*cos(2*pi*k/sides), 2.01*sin(2*pi*k/sides)], angle: 2*pi*k/sides}
  - repeat: {i: 25}
    let: {a: "uniform(0, 7)"}
    name: "bit{i}"
    type: dynamic
    position: [x + 0.5*(i % 5 - 2), 0.5*(i//5 - 2)]
    linear_velocity: [v*cos(a), v*sin(a)]
    angular_velocity: uniform(-50, 50)
    fixtures:
      - {if: i % 3 == 0, shape: circle, radius: size/2}
      - {if: i % 3 == 1, shape: box, size: [2*size, size/2]}
      - {if: i % 3 == 2, shape: capsule, vertices: [[-size/2, 0], [size/2, 0]], radius: size/4}
probes: [{name: start, value: world.kinetic if frame == 0 else start}]
expect:
  - {repeat: {k: sides}, each: "bit*", that: (each.x - x)*cos(2*pi*k/sides) + each.y*sin(2*pi*k/sides) < 2}
  - {from: 0, that: world.kinetic < 1.05*start}
