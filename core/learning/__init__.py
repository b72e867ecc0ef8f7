"""What the models and searches share: the training loop, the perceptron, metrics."""
