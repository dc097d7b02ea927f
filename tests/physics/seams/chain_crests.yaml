description: A smooth sled crosses crests that bend ever further down, and is never knocked back.
params: {bend: "uniform(0.02, 0.15)", span: "uniform(1, 3)", v: "uniform(0.5, 5)", size: "uniform(0.3, 1.2)", sided: "randint(0, 1)"}
world: {frames: 180}
defaults: {fixture: {friction: 0}}
bodies:
  - name: hill
    fixtures:
      - shape: chain
        one_sided: sided
        vertices: [[60, -bend*(240 - 6*span)], {repeat: {i: 4}, x: (3 - i)*span, y: -bend*span*(3 - i)*(4 - i)/2}, [-9, 0]]
  - {name: sled, type: dynamic, position: [-size, size/8], linear_velocity: [v, 0], mass_data: {mass: 1}, fixtures: [{shape: box, size: [size, size/4]}]}
probes:
  - {name: fastest, value: "max(fastest, sled.vx)"}
expect:
  - {from: 0, that: sled.vx > fastest - 0.02}
  - {from: 0, that: world.kinetic + world.potential < v**2/2 + 10*size/8 + 0.1}
