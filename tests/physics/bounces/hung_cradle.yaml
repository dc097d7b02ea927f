description: Balls that hang on rods pass a blow along the row, and back.
params: {n: "randint(2, 7)", length: "uniform(1, 3)", a: "uniform(0.5, 1)", hinged: "randint(0, 1)", quarter: pi/2*sqrt(length/10)*(1 + a**2/16)}
world: {duration: 4*quarter}
bodies:
  - repeat: {i: n}
    let: {tilt: -a*(i == 0)}
    name: "ball{i}"
    type: dynamic
    position: [0.401*i + length*sin(tilt), -length*cos(tilt)]
    fixtures: [{shape: circle, radius: 0.2, friction: 0, restitution: 1}]
joints:
  - {repeat: {i: n}, if: hinged, type: revolute, body_b: "ball{i}", anchor: [0.401*i, 0]}
  - {repeat: {i: n}, if: not hinged, type: distance, body_b: "ball{i}", anchor_a: [0.401*i, 0]}
expect:
  - {at: round(120*quarter), that: "abs((ball{n - 1}.x - 0.401*(n - 1))/(length*sin(a)) - 1) < 0.05 and abs(ball0.x) < 0.03*length"}
  - {that: abs(ball0.x/(length*sin(a)) + 1) < 0.1}
