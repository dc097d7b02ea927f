description: Outlines with collinear points, a sliver and a many-sided disc have the mass of their formulas and lie flat.
params: {w: "uniform(0.5, 4)", h: "w*uniform(0.2, 0.6)", n: "randint(2, 12)", thin: "10**uniform(-2.7, -1.5)", sides: "randint(9, 40)"}
world: {frames: 240}
defaults: {body: {type: dynamic}, fixture: {shape: polygon, friction: 0.6}}
bodies:
  - {name: ground, type: static, fixtures: [{shape: box, size: [100, 1], center: [0, -0.5]}]}
  - name: wedge
    position: [-10, 0.3]
    fixtures:
      - vertices: [{repeat: {i: n}, x: w*i/n, y: 0}, {repeat: {i: n}, x: w - w*i/n, y: h*i/n}, {repeat: {i: n}, x: 0, y: h - h*i/n}]
  - {name: sliver, position: [0, 0.3], fixtures: [{vertices: [[0, 0], [w/3, thin], [w, 0]]}]}
  - name: nut
    position: [10, 1.1]
    fixtures: [{vertices: [{repeat: {i: sides}, x: sin((2*i + 1)*pi/sides), y: -cos((2*i + 1)*pi/sides)}]}]
expect:
  - {that: abs(wedge.mass/(w*h/2) - 1) < 1e-4 and abs(18*wedge.inertia/(wedge.mass*(w**2 + h**2)) - 1) < 1e-4}
  - {that: abs(sliver.mass/(w*thin/2) - 1) < 1e-4 and abs(nut.mass/(sides/2*sin(2*pi/sides)) - 1) < 1e-4}
  - {that: "hypot(wedge.x + 10, wedge.y) < 0.01 and hypot(sliver.x, sliver.y) < 0.01"}
  - {that: "hypot(nut.x - 10, nut.y - cos(pi/sides)) < 0.01"}
  - {that: not (wedge.awake or sliver.awake or nut.awake)}
