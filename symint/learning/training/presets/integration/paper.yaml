# The paper's epochs and sizes, and ranges that hold its tuned values. It needs GPUs.
trials: 50
grace_epochs: 10
lstm:
  epochs: 200
  width: {low: 256, high: 1024}
  layers: {low: 1, high: 5}
  learning_rate: {low: 1.0e-5, high: 1.0e-2, log: true}
  dropout: {low: 0.0, high: 0.3}
  clip: {low: 1.0, high: 10.0}
  weight_decay: {low: 1.0e-8, high: 1.0e-2, log: true}
  batch_size: [32, 64, 128, 256]
transformer:
  epochs: 600
  width: 512
  layers: 6
  heads: 8
  expansion: 4
  learning_rate: {low: 1.0e-5, high: 1.0e-3, log: true}
  dropout: {low: 0.0, high: 0.3}
  batch_size: [32, 64, 128, 256]
transformer-subtree-polish: &subtree
  epochs: 300
  batch_size: 256
transformer-subtree-irpp: *subtree
