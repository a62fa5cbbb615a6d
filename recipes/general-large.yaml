# The `general` recipe for some millions of pairs and a GPU. It has not been run: docs/training.md has the command.
muon: true
batch_size: 512
epochs: 8
learning_rate: 0.003
weight_decay: 0.05
label_smoothing: 0.0
lstm: {width: 512, layers: 2}
transformer: {width: 384, layers: 4, heads: 8, expansion: 4}
lstm-string-polish: {seed: 0}
lstm-string-irpp: {seed: 1}
lstm-subtree-polish: {seed: 2}
lstm-subtree-irpp: {seed: 3}
transformer-string-polish: {seed: 4}
transformer-string-irpp: {seed: 5}
transformer-subtree-polish: {seed: 6}
transformer-subtree-irpp: {seed: 7}
