description: A perfectly elastic ball is dropped from 3 m, and bounces for 10 s.
params: {period: 2*sqrt(0.6)}
world: {duration: 10}
bodies:
  - {name: ground, fixtures: [{shape: box, size: [10, 1], center: [0, -0.7]}]}
  - {name: ball, type: dynamic, position: [0, 3], fixtures: [{shape: circle, radius: 0.2, restitution: 1}]}
probes:
  - {name: exact, value: 3 - 5*(t - period*round(t/period))**2}
  - {name: error_mm, value: "max(error_mm, 1000*abs(ball.y - exact))"}
  - {name: energy_percent, value: 100*((ball.y + ball.vy**2/20)/3 - 1)}
