description: A pendulum of 1 m is let go from the horizontal, and swings for 10 s.
params:
  mean: 0.8472130847939792  # the arithmetic-geometric mean of 1 and cos(45 degrees)
  rate: mean*sqrt(10)
  q: exp(-pi)  # the nome at this amplitude
world: {duration: 10, allow_sleep: false}
bodies:
  - {name: bob, type: dynamic, position: [1, 0]}
joints:
  - {type: distance, body_b: bob}
probes:
  # The Fourier series of the exact motion. The next term is under 1e-6.
  - name: exact
    value: >-
      8*sqrt(q)*(cos(rate*t)/(1 + q) - q*cos(3*rate*t)/(3 + 3*q**3)
      + q**2*cos(5*rate*t)/(5 + 5*q**5) - q**3*cos(7*rate*t)/(7 + 7*q**7))
  - {name: error_mm, value: "max(error_mm, 1000*abs(atan2(bob.x, -bob.y) - exact))"}
  - {name: energy_percent, value: 10*(world.kinetic + world.potential)}
