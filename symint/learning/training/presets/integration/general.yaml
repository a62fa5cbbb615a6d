# Short trials on a sample of the general corpus. Sizes are fixed, since at equal epochs the largest would always win.
trials: 6
epochs: 2
max_pairs: 30000
bfloat16: true
muon: true
label_smoothing: 0.0
batch_size: [128, 256]
learning_rate: {low: 2.0e-3, high: 1.2e-2, log: true}
weight_decay: {low: 0.02, high: 0.2, log: true}
lstm: {width: 192}
transformer: {width: 128, layers: 2}
