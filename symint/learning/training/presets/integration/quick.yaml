# A trial of the whole chain: minutes on a laptop, for rough models.
trials: 4
epochs: 4
max_pairs: 2000
batch_size: 16
layers: 1
width: [48, 64]
learning_rate: {low: 4.0e-3, high: 1.2e-2, log: true}
