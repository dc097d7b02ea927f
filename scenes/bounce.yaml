description: A ball is thrown and bounces. Each bounce keeps restitution squared of its height.
params: {height: 4, bounciness: 0.8}
world: {duration: 4}

bodies:
  - name: ground
    fixtures: [{shape: box, size: [12, 0.5], center: [0, -0.25], friction: 0}]
  - name: ball
    type: dynamic
    position: [-5, height + 0.25]
    linear_velocity: [2.5, 0]
    color: "#e4572e"
    fixtures: [{shape: circle, radius: 0.25, restitution: bounciness}]

probes:
  # A probe that reads itself gets its value of the frame before, so it can remember.
  - {name: rebound, value: "max(rebound, ball.y - 0.25) if ball.vy > 0 else rebound"}

expect:
  - {from: 0, that: ball.y > 0.2}
  - {that: abs(rebound - height * bounciness**2) < 0.1}
