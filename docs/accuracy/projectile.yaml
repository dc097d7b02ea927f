description: A stone is thrown at 20 m/s and flies for 2 s.
world: {duration: 2}
bodies:
  - {name: stone, type: dynamic, linear_velocity: [12, 16]}
probes:
  - {name: error_mm, value: "1000*hypot(stone.x - 12*t, stone.y - 16*t + 5*t**2)"}
