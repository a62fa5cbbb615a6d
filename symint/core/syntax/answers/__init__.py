"""Reads what stands around the formulas in someone's answer: words, boxes, signs of equality, and rounded digits."""
