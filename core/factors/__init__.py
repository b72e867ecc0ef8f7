"""From a panel's variables to a model's inputs."""
