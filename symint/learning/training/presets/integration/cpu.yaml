# Models of the shipped size, for a few cores.
trials: 12
epochs: 6
batch_size: [16, 32, 64]
weight_decay: {low: 0.01, high: 0.3, log: true}
lstm:
  width: {low: 64, high: 160, step: 32}
  learning_rate: {low: 1.5e-3, high: 1.5e-2, log: true}
  dropout: [0.0, 0.05, 0.1]
transformer:
  width: {low: 48, high: 96, step: 16}
  layers: {low: 1, high: 2}
  learning_rate: {low: 1.0e-3, high: 8.0e-3, log: true}
