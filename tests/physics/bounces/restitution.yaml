description: A ball leaves a wall at any angle with its restitution's share of the speed towards it, and all the speed along it.
params: {e: "uniform(0.1, 1)", a: "uniform(-pi, pi)", v: "10**uniform(0.3, 2.2)", along: "v*uniform(-1, 1)", r: "10**uniform(-1.5, 0)", gap: "v*uniform(0.02, 0.1)"}
world: {frames: 20, gravity: [0, 0]}
defaults: {fixture: {friction: 0}}
bodies:
  - {name: wall, angle: a, fixtures: [{shape: box, size: [0.1, 100], center: [-0.05, 0]}]}
  - name: ball
    type: dynamic
    position: [(gap + r)*cos(a), (gap + r)*sin(a)]
    linear_velocity: [-v*cos(a) - along*sin(a), -v*sin(a) + along*cos(a)]
    fixtures: [{shape: circle, radius: r, restitution: e}]
expect:
  - {that: abs((ball.vx*cos(a) + ball.vy*sin(a))/v - e) < 0.01}
  - {that: abs(ball.vy*cos(a) - ball.vx*sin(a) - along) < 0.01*v}
  - {that: abs(ball.x*cos(a) + ball.y*sin(a) - r - e*(v*t - gap)) < 0.01 + v/120}
